// Package demo is the sample application that `lotse demo` serves, the permit
// desk of a fictional town, together with the content that teaches Lotse its rules.
package demo

import (
	"embed"
	"io/fs"
	"net/http"
)

//go:embed content
var files embed.FS

// Content is the demo's content folder. Its domain id is "demo".
func Content() fs.FS {
	content, err := fs.Sub(files, "content")
	if err != nil {
		panic(err) // Sub fails only on a malformed name, and this one is constant.
	}
	return content
}

// App is the permit desk. It expects its /demo prefix to be stripped.
func App() (http.Handler, error) {
	return http.NotFoundHandler(), nil
}
