package agent

import "lotse/store/catalog"

// phrases are the few words that code puts into an answer.
type phrases struct {
	unknown, here, guide, quoted                  string
	steps, nextPart, finished, stuck              string
	question, application, page, time, unanswered string
}

func (t *turn) phrases() phrases {
	switch catalog.Language(t.language()) {
	case "de":
		return phrases{
			"Dazu habe ich keine verlässliche Auskunft.", "Sie finden es hier:", "Diese Anleitung passt zu Ihrer Frage.", "Diese Stelle passt am besten zu Ihrer Frage:",
			"Diese Schritte schlage ich vor. Prüfen Sie sie, bevor Sie starten.", "Nächster Teil:", "Ich sehe keinen weiteren Schritt. Prüfen Sie das Ergebnis auf der Seite.",
			"Ich finde den nächsten Schritt auf dieser Seite nicht.",
			"Frage", "Anwendung", "Seite", "Zeit", "Der Assistent konnte die Frage nicht beantworten.",
		}
	case "es":
		return phrases{
			"No tengo información fiable sobre eso.", "Lo encontrará aquí:", "Esta guía corresponde a su pregunta.", "Este es el pasaje que mejor corresponde a su pregunta:",
			"Propongo estos pasos. Revíselos antes de empezar.", "Siguiente parte:", "No veo ningún paso más. Compruebe el resultado en la página.",
			"No encuentro el siguiente paso en esta página.",
			"Pregunta", "Aplicación", "Página", "Hora", "El asistente no pudo responder a la pregunta.",
		}
	}
	return phrases{
		"I don't have reliable information on that.", "You will find it here:", "This guide matches your question.", "This passage best matches your question:",
		"I suggest these steps. Check them before you start.", "Next part:", "I see no further step. Check the result on the page.",
		"I cannot find the next step on this page.",
		"Question", "Application", "Page", "Time", "The assistant could not answer this question.",
	}
}
