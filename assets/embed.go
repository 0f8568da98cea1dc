// Package assets holds what a browser loads. The bundles in dist are built from
// widget by "npm run build" and committed, so that building Lotse needs only Go.
package assets

import (
	"embed"
	"io/fs"
)

//go:embed dist
var files embed.FS

// Dist returns the widget: embed.js, and beside it the files that it loads,
// whose names change with their content.
func Dist() fs.FS {
	dist, err := fs.Sub(files, "dist")
	if err != nil {
		panic(err) // Sub fails only for a malformed name, and this one is constant.
	}
	return dist
}
