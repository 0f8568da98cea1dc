package extract

import (
	"bytes"
	"io"

	"lotse/store/fault"
)

// read trusts a file's first bytes over its name.
func read(j job, file *io.SectionReader, w *writer) error {
	head := part(file, 0, 1024)
	starts := func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) }
	isPDF := starts("%PDF-") || j.Kind == kindPDF && bytes.Contains(head, []byte("%PDF-"))
	if !isPDF {
		w.send(message{Ready: true})
	}
	var err error
	switch {
	case isPDF:
		err = readPDF(file, j.CacheDir, w)
	case starts("PK\x03\x04"):
		err = readDOCX(file, w)
	case starts("\xd0\xcf\x11\xe0"):
		err = compoundFile(file)
	case starts(`{\rtf`):
		err = unknownKind(".rtf")
	case j.Kind == kindPDF:
		err = damaged("it is named as a PDF, and is none")
	case j.Kind == kindDOCX:
		err = damaged("it is named as a Word document, and is none")
	default:
		err = readTextual(j.Kind, file, w)
	}
	if err != nil {
		return err
	}
	if w.close(); w.sections == 0 {
		return fault.New(fault.Invalid, "The file has no text. If it holds only pictures, it needs OCR; if it is a web page built by scripts, print it to PDF.")
	}
	return nil
}

func readTextual(k kind, file *io.SectionReader, w *writer) error {
	text, err := decode(part(file, 0, file.Size()), k == kindHTML)
	if err != nil {
		return err
	}
	switch k {
	case kindHTML:
		return readHTML(text, w)
	case kindCSV:
		return readCSV(text, w)
	case kindMarkdown:
		readMarkdown(text, w)
	default:
		readText(text, w)
	}
	return nil
}

// compoundFile explains Office's old container, which also wraps every DOCX that has a password.
func compoundFile(file *io.SectionReader) error {
	marker := []byte("E\x00n\x00c\x00r\x00y\x00p\x00t\x00e\x00d\x00P\x00a\x00c\x00k\x00")
	for at := int64(0); at < file.Size(); at += blockSize {
		if bytes.Contains(part(file, at, blockSize), marker) {
			return needsPassword()
		}
	}
	return fault.New(fault.Invalid, "The file is in the format of Office 97-2003, whatever its name says. Save it as DOCX, PDF or CSV.")
}

// part returns as much of a range as the file has. A child never sees a read fail: its parent ends it.
func part(file *io.SectionReader, offset, length int64) []byte {
	data := make([]byte, length)
	n, _ := file.ReadAt(data, max(offset, 0))
	return data[:n]
}
