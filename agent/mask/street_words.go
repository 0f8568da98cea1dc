package mask

// The words by which streets are told from other numbered things. All are folded: no accents, and ss for ß.
var (
	germanTypes  = words("strasse str gasse allee chaussee weg platz ring damm ufer promenade gurtel markt graben wall steig pfad quai kai tor reihe landstrasse")
	germanSure   = words("*strasse *str *gasse *gassle *gassli *gasschen *allee *chaussee *promenade")
	germanLikely = words(`*platz *damm *ufer *quai *kai *gurtel *markt *graben *wall *steig *steige *stieg *kamp *twiete *redder *deich
		*lande *halde *matte *rain *wiese *wiesen *anger *acker *hohe *muhle *garten *brucke *zeile *pfad *hof *siedlung`)
	notStreets = words(`*arbeitsplatz *speicherplatz *parkplatz *stellplatz *sitzplatz *stehplatz *lagerplatz *steckplatz *listenplatz *tabellenplatz
		*ungsplatz *studienplatz *liegeplatz *standplatz *ladeplatz *startplatz *messplatz *packplatz *regalplatz *kitaplatz *pflegeplatz *fensterplatz
		*ungsweg *ionsweg *rechenweg *vertriebsweg *versandweg *zahlweg *rechtsweg *dienstweg *fluchtweg *transportweg *zugangsweg *lieferweg *meldeweg
		*arbeitsweg *bremsweg *fahrweg umweg ausweg hinweg ruckweg vorweg durchweg *string *spring bring *curring *ferring *starring *dichtring o-ring
		*arbeitsmarkt *supermarkt *baumarkt *zielmarkt *teilmarkt *firewall *paywall *bahnsteig *train *terrain *brain *grain *drain *strain
		*manager *hanger *changer *ranger *danger *anhanger *empfanger *vorganger *anfanger *tracker *hacker *packer *stacker *kindergarten *formatte
		*kopfzeile *fusszeile *tabellenzeile *adresszeile *ungszeile *textzeile *codezeile *befehlszeile *leerzeile *datenzeile *belegzeile *betreffzeile *summenzeile
		*zeilenhohe *bildhohe *schrifthohe *ungshohe *gesamthohe *bauhohe *dateipfad *ungspfad *lernpfad *suchpfad *zielpfad *klickpfad *ionspfad *prufpfad
		*ungsstrasse *ionsstrasse *waschstrasse *bundesstrasse *kreisstrasse *landesstrasse *staatsstrasse *rettungsgasse *lagergasse
		hohe zeile pfad matte acker hof rain garten lande brucke *eingabefeld *textfeld *pflichtfeld *datenfeld *suchfeld feld`)
	landmarks = words(`*berg *berge *bach *bache *markt *hof *hofe *wald *walde *see *feld *felde *park *garten *wiese *wiesen *muhle *kirche *hang *graben
		*linden *linde *eichen *eiche *buchen *birken *tannen *weiden *heide *tal *grund *grunde *winkel *ring *damm *deich *teich *weiher *brunnen *turm *tor *burg
		*schloss *anger *acker *kamp *busch *holz *hain *aue *au *hafen *kanal *ufer *platz *weg *wall *stein *hohe *halde *moor *bruch *ried *brucke *schule *rathaus *dorf *rand`)
	streetAdjectives = words(`alte alter altes alten neue neuer neues neuen grosse grosser grossen kleine kleiner kleinen lange langer langen kurze breite breiter
		hohe hoher hohen obere oberer oberen untere unterer unteren aussere innere hintere vordere mittlere grune gruner grunen st sankt linke rechte`)
	prepositions   = words("am an auf im in zum zur zu unter hinter vor bei beim")
	germanArticles = words("der dem den")

	spanishSure = words(`calle c/ cl cll avenida avda avd av avinguda carrer carretera ctra calzada calz bulevar boulevard blvd jiron jr pasaje psje pje
		travesia trva glorieta rambla passeig rua callejon cra kr pza plza pso blv rue chemin viale piazza urbanizacion prolongacion`)
	spanishLikely = words(`plaza placa praza pl paseo po camino cami ronda via carrera cr diagonal diag dg tr circunvalacion transversal tv privada cerrada circuito andador retorno
		alameda cuesta canada pasadizo vial acceso poligono corredor continuacion ampliacion viaducto periferico eje peatonal autopista urb c route corso quai`)
	particles = words("de del la las los el y i d do da dos das du des le les della di dels der")

	englishSure   = words("street st road rd avenue ave av boulevard blvd lane ln terrace crescent parkway pkwy highway hwy mews turnpike expressway freeway")
	englishLikely = words(`drive dr way court ct place pl close square sq gardens grove circle cir trail trl hill park row walk parade green rise alley plaza loop
		pike heights crossing ridge quay wharf gate vale meadow meadows causeway esplanade embankment broadway ter cove creek springs valley harbor harbour hollow manor estate
		estates hills canyon prairie plains village villages shores island isle lake lakes falls forest glen haven knoll landing mills mount mountain orchard
		pines ranch summit vista view brook bend bluff bypass crest junction motorway skyway trace lodge villas yard croft
		bayou bluffs brooks burg burgs cliff cliffs coves crossroad crossroads dale ferry fords forests forges fort glens greens groves harbors
		inlet islands knolls loaf manors mountains overpass parkways rapids ridges river shoal shoals shore spur stravenue throughway
		trafficway underpass valleys viaduct ville broadwalk brae copse cottages dene garth lea mansions mead paddock spinney vennel wynd aly
		byp cres cswy expy fwy gdns grv hts jct pde plz rdg terr tpke xing`)
	// englishUnsure are the suffixes that also end "Access Point" and "Tennis Courts". They need a flat or an "at" before the number.
	englishUnsure = words(`annex approach arcade bank beach bottom branch bridge building buildings camp cape center centers centre chase circles circus cl club
		common corner corners cottage course courts cross curve dam dell divide drives end extension extensions fall field fields flats fold
		ford forge fork forks garden gateway house key keys land light lights link lock locks mall mill mission neck oval parks pass passage
		path pine plain point points port ports radial ramp rapid rest roads route run spring spurs squares station stream streets tower towers
		track tunnel union unions views walks wall ways well wells wood woods`)
	homes     = words("flat studio apartment apt maisonette")
	typeLeads = words("rue avenue boulevard chemin")
	highways  = words("highway hwy route rte road")
	compass   = words("n s e w ne nw se sw n.w n.e s.w s.e north south east west")
	// notNames stand before "Drive", "Way" and their like in other senses.
	notNames = words(`hard google network shared usb flash disk disc test local external optical team one two three four easy simple best right wrong other same
		lane lanes way wheel supreme district header table data feedback control event list tree grid detail details split form print month week day
		required custom mandatory optional text input`)

	// prose are words that a street's name does not hold.
	prose = words(`the a an and or of to in on at by for from with is are was were be has have down up across along off over per this that these each every my your our
		der die das dem den ein eine einer und oder ist sind mit von fur dieser diese diesem jeder jede unser unsere ihre ihr meine meiner seine welcher welche
		erster zweiter dritter letzter anderer weiterer aber oder hier wer er sie wir ich bitte nach bis uber unter hinter
		es esta estan son con sin que en por para tiene tienen hay mas un una unos al se su sus mi lo hasta desde entre durante cada fue sera hace`)
	// labels are things that have a number, and are no street.
	labels = words(`seite kapitel abschnitt anlage anhang tabelle abbildung schritt stufe punkt zeile spalte feld raum zimmer schalter kasse gleis klasse gruppe
		fehler frage absatz abs paragraph band ebene phase formular jahr monat woche tag kw quartal lauf fall posten
		page chapter section table figure step stage level line row column field room top option question error form year week day tier grade windows office
		pagina capitulo seccion tabla figura paso nivel linea fila columna campo sala anexo fase ano
		januar februar marz april mai juni juli august september oktober november dezember january february march may june july october december`)
	abbreviations = words(`*str av avd avda avgda diag blv ctra calz blvd pza plza pso psje pje cll cra trva urb gral pte prof sta sto dra ing lic col cnel tte pres mons hnos
		ave apt ste hwy pkwy joh geschw bgm`)

	addressWords = words(`*adresse *anschrift wohne wohnt wohnen wohnhaft wohnsitz strasse umgezogen address street live lives living resides residing
		direccion domicilio domiciliado domiciliada vivo vive vivimos resido reside calle`)
	addressFillers = words("ist lautet is es at in en der die la el jetzt now ahora neu nach und hausnummer nr value line textbox")
	notPostal      = words("ip mac mail email web memory server url")
)
