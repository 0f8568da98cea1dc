package agent

import "lotse/store/catalog"

// phrases are the few words that code puts into an answer.
type phrases struct {
	unknown, here, guide, quoted                  string
	steps, nextPart, finished, stuck, which       string
	unplaced                                      string
	question, application, page, time, unanswered string
}

func (t *turn) phrases() phrases {
	switch catalog.Language(t.language()) {
	case "de":
		return phrases{
			"Dazu habe ich keine verlässliche Auskunft.", "Sie finden es hier:", "Diese Anleitung passt zu Ihrer Frage.", "Diese Stelle passt am besten zu Ihrer Frage:",
			"Diese Schritte schlage ich vor.", "Nächster Teil:", "Ich sehe keinen weiteren Schritt. Prüfen Sie das Ergebnis auf der Seite.",
			"Ich finde den nächsten Schritt auf dieser Seite nicht.", "Das passt auf mehrere Einträge. Nennen Sie den, den Sie meinen, zum Beispiel:",
			"Für „%s“ habe ich kein Feld gefunden.",
			"Frage", "Anwendung", "Seite", "Zeit", "Der Assistent konnte die Frage nicht beantworten.",
		}
	case "es":
		return phrases{
			"No tengo información fiable sobre eso.", "Lo encontrará aquí:", "Esta guía corresponde a su pregunta.", "Este es el pasaje que mejor corresponde a su pregunta:",
			"Propongo estos pasos.", "Siguiente parte:", "No veo ningún paso más. Compruebe el resultado en la página.",
			"No encuentro el siguiente paso en esta página.", "Eso vale para varias entradas. Indique a cuál se refiere, por ejemplo:",
			"No he encontrado ningún campo para «%s».",
			"Pregunta", "Aplicación", "Página", "Hora", "El asistente no pudo responder a la pregunta.",
		}
	}
	return phrases{
		"I don't have reliable information on that.", "You will find it here:", "This guide matches your question.", "This passage best matches your question:",
		"I suggest these steps.", "Next part:", "I see no further step. Check the result on the page.",
		"I cannot find the next step on this page.", "That fits several entries. Name the one you mean, for example:",
		"I found no field for “%s”.",
		"Question", "Application", "Page", "Time", "The assistant could not answer this question.",
	}
}

// chatPhrases answer small talk. answers takes the application's name.
type chatPhrases struct{ hello, welcome, answers, teaches, does, guides string }

func (t *turn) chatPhrases() chatPhrases {
	switch catalog.Language(t.language()) {
	case "de":
		return chatPhrases{
			"Hallo. Wie kann ich helfen?", "Gern geschehen.",
			"Ich beantworte Fragen zu %s anhand der Dokumentation und dieser Seite und zeige Ihnen, wo Sie etwas finden.",
			"Ich kann Sie auch Schritt für Schritt durch eine Aufgabe führen.", "Oder ich erledige sie für Sie und frage, bevor ich etwas absende.", "Anleitungen gibt es zum Beispiel hierfür:",
		}
	case "es":
		return chatPhrases{
			"Hola. ¿En qué puedo ayudarle?", "De nada.",
			"Respondo a preguntas sobre %s a partir de la documentación y de esta página, y le muestro dónde está cada cosa.",
			"También puedo guiarle paso a paso en una tarea.", "O la hago por usted, y le pregunto antes de enviar nada.", "Hay guías, por ejemplo, para:",
		}
	}
	return chatPhrases{
		"Hello. How can I help?", "You're welcome.",
		"I answer questions about %s from its documentation and from this page, and show you where things are.",
		"I can also take you through a task step by step.", "Or I do it for you, and ask before I send anything.", "There are guides for tasks such as:",
	}
}

// skillPhrases tell what came of a skill. Each sentence takes its title.
type skillPhrases struct {
	done, refused, expired, failed, unsent string
	found, nothing, unread                 string
	yes, no                                string
}

func (t *turn) skillPhrases() skillPhrases {
	switch catalog.Language(t.language()) {
	case "de":
		return skillPhrases{
			"„%s“ wurde ausgeführt.", "Sie haben „%s“ abgelehnt. Es wurde nicht gesendet.",
			"„%s“ wurde nicht gesendet: Die Freigabe ist abgelaufen, oder die Seite hat gewechselt. Fragen Sie erneut, wenn Sie es noch möchten.",
			"„%s“ ist fehlgeschlagen oder wurde nicht bestätigt. Ich habe es nicht wiederholt. Prüfen Sie in der Anwendung, ob es wirksam wurde.",
			"„%s“ wurde nicht gesendet.", "„%s“ ergab:", "„%s“ ergab keinen Treffer.", "„%s“ hat gerade nicht funktioniert.", "Ja", "Nein",
		}
	case "es":
		return skillPhrases{
			"Se ha ejecutado «%s».", "Ha rechazado «%s». No se ha enviado.",
			"No se ha enviado «%s»: la aprobación ha caducado o la página ha cambiado. Pídalo de nuevo si aún lo desea.",
			"«%s» ha fallado o no se ha confirmado. No lo he repetido. Compruebe en la aplicación si ha surtido efecto.",
			"No se ha enviado «%s».", "«%s» ha devuelto:", "«%s» no ha encontrado nada.", "«%s» no ha funcionado en este momento.", "Sí", "No",
		}
	}
	return skillPhrases{
		"“%s” was carried out.", "You refused “%s”. It was not sent.",
		"“%s” was not sent: its approval expired, or the page changed. Ask again if you still want it.",
		"“%s” failed, or was not confirmed. I did not try again. Check in the application whether it took effect.",
		"“%s” was not sent.", "“%s” returned:", "“%s” found nothing.", "“%s” did not work just now.", "Yes", "No",
	}
}
