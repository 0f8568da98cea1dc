package extract

import (
	"path"
	"strings"

	"lotse/store/fault"
)

// Version rises whenever the same bytes would give a better Document, so that
// stored text of an older version can be extracted again.
const Version = 2

// The limits of one file.
const (
	MaxBytes = 250_000_000
	MaxPages = 5000
)

type kind string

const (
	kindPDF      kind = "application/pdf"
	kindDOCX     kind = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
	kindHTML     kind = "text/html"
	kindMarkdown kind = "text/markdown"
	kindCSV      kind = "text/csv"
	kindText     kind = "text/plain"
)

func extension(name string) string { return strings.ToLower(path.Ext(name)) }

func kindOf(name string) kind {
	switch extension(name) {
	case ".pdf":
		return kindPDF
	case ".docx", ".docm", ".dotx":
		return kindDOCX
	case ".html", ".htm", ".xhtml":
		return kindHTML
	case ".md", ".markdown":
		return kindMarkdown
	case ".csv", ".tsv":
		return kindCSV
	case ".txt", ".text":
		return kindText
	}
	return ""
}

// MediaType returns the type that a file's name promises, or "" if Lotse does not read such files.
func MediaType(name string) string { return string(kindOf(name)) }

// Check refuses what a file's name and size already rule out. It reads nothing.
func Check(name string, size int64) error {
	switch {
	case kindOf(name) == "":
		return unknownKind(extension(name))
	case size == 0:
		return fault.New(fault.Invalid, "The file is empty. Save it again, with its content.")
	case size > MaxBytes:
		return fault.New(fault.TooLarge, "The file is over the limit of %d MB. Split it, or save it with smaller images.", MaxBytes/1_000_000)
	}
	return nil
}

// Refused reports whether err is about the file, so that the same bytes would
// fail again. Any other error may pass, and the file is worth another try.
func Refused(err error) bool {
	kind := fault.KindOf(err)
	return kind == fault.Invalid || kind == fault.TooLarge
}

func unknownKind(extension string) error {
	remedy := "Save it as PDF, DOCX, HTML, Markdown, CSV or plain text (.txt)."
	switch extension {
	case "":
		return fault.New(fault.Invalid, "The file's type is unknown, because its name has no ending such as .pdf. %s", remedy)
	case ".doc", ".odt", ".rtf", ".pages":
		remedy = "Save it as DOCX or PDF."
	case ".xls", ".xlsx", ".ods", ".numbers":
		remedy = "Save each sheet as CSV."
	case ".ppt", ".pptx", ".odp", ".key", ".mht", ".mhtml":
		remedy = "Save it as PDF."
	case ".png", ".jpg", ".jpeg", ".tif", ".tiff", ".gif", ".webp", ".heic":
		remedy = "An image needs OCR: turn it into a PDF with text."
	case ".zip", ".gz", ".tgz", ".tar", ".7z", ".rar":
		remedy = "Unpack the archive, and add the files in it."
	}
	return fault.New(fault.Invalid, "The file type %.20s is not one that Lotse reads. %s", extension, remedy)
}

func damaged(what string) error {
	return fault.New(fault.Invalid, "The file is damaged: %s. Save or download it again.", what)
}

func needsPassword() error {
	return fault.New(fault.Invalid, "The file needs a password. Save a copy without one.")
}

func tooComplex(resource string) error {
	return fault.New(fault.TooLarge, "Reading the file takes more than the limit of %s. Split it, or save it again in a simpler form.", resource)
}
