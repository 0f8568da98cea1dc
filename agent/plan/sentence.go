package plan

import (
	"fmt"
	"strings"

	"lotse/store/history"
)

// sentences word the steps that nobody wrote a text for. Each takes a label.
type sentences struct{ click, hover, fill, choose, point, openTab string }

func sentencesIn(locale string) sentences {
	language, _, _ := strings.Cut(strings.ToLower(locale), "-")
	switch language {
	case "de":
		return sentences{
			click: "Klicken Sie auf %s.", hover: "Zeigen Sie mit der Maus auf %s.", fill: "Füllen Sie %s aus.",
			choose: "Treffen Sie unter %s Ihre Wahl.", point: "Sehen Sie sich %s an.", openTab: "Öffnen Sie die Registerkarte %s.",
		}
	case "es":
		return sentences{
			click: "Haga clic en %s.", hover: "Pase el puntero sobre %s.", fill: "Rellene %s.",
			choose: "Elija una opción en %s.", point: "Fíjese en %s.", openTab: "Abra la pestaña %s.",
		}
	default:
		return sentences{
			click: "Click %s.", hover: "Hover over %s.", fill: "Fill in %s.",
			choose: "Choose under %s.", point: "Look at %s.", openTab: "Open the tab %s.",
		}
	}
}

func (s sentences) of(verb history.PlanVerb, label string) string {
	formats := map[history.PlanVerb]string{
		history.VerbClick: s.click, history.VerbHover: s.hover, history.VerbSetValue: s.fill,
		history.VerbSelect: s.choose, history.VerbPoint: s.point,
	}
	return fmt.Sprintf(formats[verb], label)
}

func (s sentences) tab(label string) string { return fmt.Sprintf(s.openTab, label) }
