package page

import (
	"fmt"
	"math"

	"lotse/store/catalog"
)

// Palette is a domain's colour and the shades of it that keep text readable. Each is #rrggbb.
type Palette struct {
	// Accent is the colour as it was written, and OnAccent is black or white.
	Accent   string `json:"accent"`
	OnAccent string `json:"onAccent"`
	// Link is for text, on the panel's backgrounds and on Tint.
	Link     string `json:"link"`
	Tint     string `json:"tint"`
	DarkLink string `json:"darkLink"`
	DarkTint string `json:"darkTint"`
}

// readable is WCAG's 4.5 for text, with a little to spare.
const readable = 4.55

type rgb [3]uint8

// PaletteOf returns nothing for a domain that has no colour of its own.
func PaletteOf(d *catalog.Domain) *Palette {
	parsed, ok := catalog.ParseColor(d.Color)
	if !ok {
		return nil
	}
	accent, black, white := rgb(parsed), rgb{}, rgb{255, 255, 255}
	// These are the backgrounds of the panel's style sheets.
	fill, darkFill, darkSurface := rgb{0xf4, 0xf5, 0xf7}, rgb{0x21, 0x24, 0x2c}, rgb{0x17, 0x19, 0x1f}
	tint, darkTint := white.mix(accent, 0.1), darkSurface.mix(accent, 0.14)
	on := white
	if contrast(accent, white) < 4.5 {
		on = black
	}
	return &Palette{
		Accent: accent.String(), OnAccent: on.String(),
		Link: accent.shade(black, readable, tint, fill).String(), Tint: tint.String(),
		// Thin letters on a dark ground need more than the minimum to look as clear.
		DarkLink: accent.shade(white, 6, darkTint, darkFill).String(), DarkTint: darkTint.String(),
	}
}

// shade moves c no further towards the other colour than it takes to stand out from both backgrounds.
func (c rgb) shade(towards rgb, ratio float64, a, b rgb) rgb {
	for share := 0.0; share < 1; share += 0.02 {
		if s := c.mix(towards, share); min(contrast(s, a), contrast(s, b)) >= ratio {
			return s
		}
	}
	return towards
}

func (c rgb) mix(other rgb, share float64) rgb {
	for i := range c {
		c[i] = uint8(math.Round(float64(c[i])*(1-share) + float64(other[i])*share))
	}
	return c
}

func (c rgb) String() string { return fmt.Sprintf("#%02x%02x%02x", c[0], c[1], c[2]) }

func (c rgb) luminance() (sum float64) {
	for i, weight := range []float64{0.2126, 0.7152, 0.0722} {
		if v := float64(c[i]) / 255; v <= 0.04045 {
			sum += weight * v / 12.92
		} else {
			sum += weight * math.Pow((v+0.055)/1.055, 2.4)
		}
	}
	return sum
}

func contrast(a, b rgb) float64 {
	x, y := a.luminance()+0.05, b.luminance()+0.05
	return max(x, y) / min(x, y)
}
