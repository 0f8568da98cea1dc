package main

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"strings"
)

// name is a Go identifier with its package.
type name struct{ pkg, id string }

type typeDecl struct {
	name
	doc  string
	expr ast.Expr
}

type constDecl struct {
	name
	doc string
	// typ is the constant's named type, or empty.
	typ   string
	value string
}

// source is the declarations of the packages that the protocol draws on. They
// are parsed, not compiled, so that comments come along and a half-edited tree
// does not stop the generator.
type source struct {
	types  []typeDecl
	consts []constDecl
}

func parse(fsys fs.FS, patterns ...string) (*source, error) {
	s := &source{}
	for _, pattern := range patterns {
		files, err := fs.Glob(fsys, pattern)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			if strings.HasSuffix(file, "_test.go") {
				continue
			}
			if err := s.addFile(fsys, file); err != nil {
				return nil, fmt.Errorf("%s: %w", file, err)
			}
		}
	}
	return s, nil
}

func (s *source) addFile(fsys fs.FS, path string) error {
	text, err := fs.ReadFile(fsys, path)
	if err != nil {
		return err
	}
	file, err := parser.ParseFile(token.NewFileSet(), path, text, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return err
	}
	for _, decl := range file.Decls {
		group, ok := decl.(*ast.GenDecl)
		if !ok {
			continue
		}
		var doc string
		if !group.Lparen.IsValid() {
			doc = group.Doc.Text()
		}
		for _, spec := range group.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				s.types = append(s.types, typeDecl{name{file.Name.Name, spec.Name.Name}, cmp.Or(spec.Doc.Text(), doc), spec.Type})
			case *ast.ValueSpec:
				if group.Tok != token.CONST || !spec.Names[0].IsExported() {
					continue
				}
				if err := s.addConst(file.Name.Name, spec, cmp.Or(spec.Doc.Text(), doc)); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (s *source) addConst(pkg string, spec *ast.ValueSpec, doc string) error {
	c := constDecl{name: name{pkg, spec.Names[0].Name}, doc: doc}
	if len(spec.Names) != 1 || len(spec.Values) != 1 {
		return fmt.Errorf("give the constant %s a line and a value of its own", c.id)
	}
	if spec.Type != nil {
		c.typ = types.ExprString(spec.Type)
	}
	v, err := types.Eval(token.NewFileSet(), nil, token.NoPos, types.ExprString(spec.Values[0]))
	if err != nil || v.Value == nil {
		return fmt.Errorf("write the constant %s with literals only", c.id)
	}
	c.value = v.Value.ExactString()
	s.consts = append(s.consts, c)
	return nil
}

func (s *source) lookup(n name) (typeDecl, bool) {
	for _, t := range s.types {
		if t.name == n {
			return t, true
		}
	}
	return typeDecl{}, false
}
