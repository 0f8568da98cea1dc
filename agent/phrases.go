package agent

import "lotse/store/catalog"

// phrases are the few words that code puts into an answer.
type phrases struct {
	unknown, here, guide, quoted                  string
	question, application, page, time, unanswered string
}

func (t *turn) phrases() phrases {
	switch catalog.Language(t.language()) {
	case "de":
		return phrases{
			"Dazu habe ich keine verlässliche Auskunft.", "Sie finden es hier:", "Diese Anleitung passt zu Ihrer Frage.", "Diese Stelle passt am besten zu Ihrer Frage:",
			"Frage", "Anwendung", "Seite", "Zeit", "Der Assistent konnte die Frage nicht beantworten.",
		}
	case "es":
		return phrases{
			"No tengo información fiable sobre eso.", "Lo encontrará aquí:", "Esta guía corresponde a su pregunta.", "Este es el pasaje que mejor corresponde a su pregunta:",
			"Pregunta", "Aplicación", "Página", "Hora", "El asistente no pudo responder a la pregunta.",
		}
	}
	return phrases{
		"I don't have reliable information on that.", "You will find it here:", "This guide matches your question.", "This passage best matches your question:",
		"Question", "Application", "Page", "Time", "The assistant could not answer this question.",
	}
}
