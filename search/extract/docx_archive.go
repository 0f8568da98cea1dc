package extract

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"io"
	"path"
	"strconv"
	"strings"

	"golang.org/x/net/html/charset"

	"lotse/store/fault"
)

// An archive is a bomb if it unpacks to more than maxUnpacked, or to more than
// harmlessUnpacked and maxRatio times its size. archive/zip holds each part to the size it declares.
const (
	maxUnpacked      = 1_000_000_000
	harmlessUnpacked = 50_000_000
	maxRatio         = 100
	maxNesting       = 500
)

// archive holds a DOCX's parts by their names in lower case.
type archive map[string]*zip.File

func openArchive(file *io.SectionReader) (archive, error) {
	r, err := zip.NewReader(file, file.Size())
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, damaged("it is cut off, or its archive is broken")
	}
	parts, unpacked := archive{}, uint64(0)
	for _, f := range r.File {
		if f.Flags&1 != 0 {
			return nil, needsPassword()
		}
		unpacked += min(f.UncompressedSize64, maxUnpacked+1)
		parts[strings.ToLower(strings.ReplaceAll(f.Name, `\`, "/"))] = f
	}
	if unpacked > maxUnpacked || unpacked > harmlessUnpacked && unpacked/maxRatio > uint64(file.Size()) {
		return nil, fault.New(fault.TooLarge, "The file unpacks to %d MB or more, like an archive bomb. If it is a real document, save it as PDF.", unpacked/1_000_000)
	}
	return parts, nil
}

// related returns the name of the part that another refers to by a type of relationship.
func (a archive) related(from, relationship, usual string) string {
	dir, base := path.Split(from)
	rels, _ := a.tree(dir + "_rels/" + base + ".rels") // Without them, the usual name is tried.
	for _, r := range rels.all("Relationship") {
		if target := strings.ToLower(r.attribute("Target")); path.Base(r.attribute("Type")) == relationship {
			if absolute, ok := strings.CutPrefix(target, "/"); ok {
				return absolute
			}
			return path.Join(dir, target)
		}
	}
	return usual
}

// tree returns nil for a part that is not there.
func (a archive) tree(name string) (root *element, err error) {
	if a[name] == nil {
		return nil, nil
	}
	err = a.stream(name, 0, func(e *element) { root = e })
	return root, err
}

// stream hands over the elements at one depth, so that a long document is never held whole.
func (a archive) stream(name string, depth int, each func(*element)) error {
	broken := damaged("its part " + strconv.Quote(path.Base(name)) + " cannot be read")
	r, err := a[name].Open()
	if err != nil {
		return broken
	}
	defer r.Close()
	decoder := xml.NewDecoder(r)
	decoder.CharsetReader = charset.NewReaderLabel
	var open []*element
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil || len(open) > maxNesting {
			return broken
		}
		switch t := token.(type) {
		case xml.StartElement:
			e := &element{name: t.Name.Local, attributes: t.Attr}
			if len(open) > depth {
				open[len(open)-1].children = append(open[len(open)-1].children, e)
			}
			open = append(open, e)
		case xml.CharData:
			if len(open) > depth {
				open[len(open)-1].text = append(open[len(open)-1].text, t...)
			}
		case xml.EndElement:
			if len(open) == depth+1 {
				each(open[depth])
			}
			open = open[:len(open)-1]
		}
	}
}

// element is XML without namespaces, which differ between strict and ordinary DOCX. Its methods accept nil.
type element struct {
	name       string
	attributes []xml.Attr
	children   []*element
	text       []byte
}

func (e *element) attribute(name string) string {
	if e != nil {
		for _, a := range e.attributes {
			if a.Name.Local == name {
				return a.Value
			}
		}
	}
	return ""
}

func (e *element) at(names ...string) *element {
	if e == nil || len(names) == 0 {
		return e
	}
	for _, child := range e.children {
		if child.name == names[0] {
			return child.at(names[1:]...)
		}
	}
	return nil
}

// all returns the children of a name, also from inside content controls.
func (e *element) all(name string) (found []*element) {
	if e == nil {
		return nil
	}
	for _, child := range e.children {
		switch child.name {
		case name:
			found = append(found, child)
		case "sdt", "sdtContent", "customXml":
			found = append(found, child.all(name)...)
		}
	}
	return found
}

func (e *element) value() string { return e.attribute("val") }

func (e *element) number(otherwise int) int {
	if n, err := strconv.Atoi(e.value()); err == nil {
		return n
	}
	return otherwise
}

// on reads a switch, which is on when it has no value.
func (e *element) on() bool {
	return e != nil && e.value() != "0" && e.value() != "false" && e.value() != "off"
}
