package mask

import (
	"regexp"
	"strings"
)

const (
	// maxPlaces bounds the towns, regions and countries after a street.
	maxPlaces = 5
	usState   = `(?:A[AEKLPRSZ]|C[AOT]|D[CE]|F[LM]|G[AU]|HI|I[ADLN]|K[SY]|LA|M[ADEHINOPST]|N[CDEHJMVY]|O[HKR]|P[ARW]|RI|S[CD]|T[NX]|UT|V[AIT]|W[AIVY])`
)

var (
	nextPlace = regexp.MustCompile(`^(, |,? ?\n| \(| in )((?:[A-Z]\. )?` + name + `(?: (?:(?:de|del|la|las|los|y|of|on|upon|and) ){0,3}` + name + `){0,6})`)
	placeCode = regexp.MustCompile(`^,? (\d{4,7})(?:-\d{4})?\b`)
	stateCode = regexp.MustCompile(`^` + usState + `$`)
	// Some regions say what they are.
	spanishTitle = regexp.MustCompile(`^(?:(?:region|provincia|estado|departamento) del? |region metropolitana)`)
	otherTitle   = regexp.MustCompile(`^(?:county|kanton|landkreis) |shire$`)
)

// regionAfter reads on from a street or a postcode, over at most that many towns, to the last region
// or country. A name is taken for a town only if one of those follows. located is true for a town
// with its province in Spain or Latin America, where streets often go without a word for one.
func regionAfter(text string, from, towns int) (end int, located bool) {
	end, at := from, from
	for n := range maxPlaces {
		m := nextPlace.FindStringSubmatch(after(text, at, addressReach))
		if m == nil || m[1] == " in " && towns > 0 {
			break
		}
		at += len(m[1])
		size, spanish := regionIn(m[2])
		if size == 0 && (mexicanStates.has(essence(m[2])) && codeAfter(text, at+len(m[2])) > 0 || n > 0 && end == from && stateCode.MatchString(m[2])) {
			size = len(m[2])
		}
		if size == 0 {
			if n >= towns || end > from {
				break
			}
			at += len(m[2])
			at += len(placeCode.FindString(after(text, at, 16)))
			continue
		}
		end, located = at+size+codeAfter(text, at+size), located || spanish && n > 0
		// A town may have a region's name, and a postcode that looks like a year: "Santa Fe 2000, Argentina".
		at += size + len(placeCode.FindString(after(text, at+size, 16)))
		if m[1] == " (" && byteAt(text, at) == ')' {
			at++
		}
	}
	return end, located
}

// regionIn returns the length of the region or country with which the names begin.
func regionIn(names string) (size int, spanish bool) {
	lower := strings.ToLower(names)
	for end := len(lower); end > 0; end = strings.LastIndexByte(lower[:end], ' ') {
		if isUpper(byteAt(names, end+1)) { // Georgia Smith
			continue
		}
		spanish = spanishRegions[lower[:end]] || spanishTitle.MatchString(lower[:end])
		if spanish || otherRegions[lower[:end]] || otherTitle.MatchString(lower[:end]) {
			return end, spanish
		}
	}
	return 0, false
}

// codeAfter returns the length of a postcode that is no year, no amount and no head of a longer number.
func codeAfter(text string, at int) int {
	m := placeCode.FindStringSubmatch(after(text, at, 16))
	if m == nil || isYear(m[1]) || goesOn(text, at+len(m[0])) {
		return 0
	}
	return len(m[0])
}

// goesOn reports whether more digits or a unit follow a number.
func goesOn(text string, end int) bool {
	return oneOf(byteAt(text, end), " .,:/-") && isDigit(byteAt(text, end+1)) || measures(text, end)
}

// phrases is a set of folded names in lower case, from a list with commas.
func phrases(source string) map[string]bool {
	set := map[string]bool{}
	for phrase := range strings.SplitSeq(source, ",") {
		set[strings.TrimSpace(phrase)] = true
	}
	return set
}

var (
	// spanishRegions are those of Spain, Mexico, Argentina, Colombia, Chile and Peru.
	spanishRegions = phrases(`alava, araba, albacete, alicante, almeria, asturias, avila, badajoz, baleares, illes balears, islas baleares, barcelona,
		bizkaia, vizcaya, burgos, caceres, cadiz, cantabria, castellon, ceuta, ciudad real, cordoba, coruna, la coruna, cuenca, gipuzkoa, guipuzcoa, girona,
		granada, guadalajara, huelva, huesca, jaen, la rioja, las palmas, leon, lleida, lugo, madrid, malaga, melilla, murcia, navarra, ourense, palencia,
		pontevedra, salamanca, santa cruz de tenerife, segovia, sevilla, soria, tarragona, teruel, toledo, valencia, valladolid, zamora, zaragoza,
		andalucia, aragon, canarias, castilla y leon, castilla-la mancha, cataluna, catalunya, extremadura, galicia, pais vasco,

		aguascalientes, baja california, baja california sur, campeche, cdmx, chiapas, chihuahua, ciudad de mexico, coahuila, colima, durango, guanajuato,
		guerrero, hidalgo, jalisco, michoacan, morelos, nayarit, nuevo leon, oaxaca, puebla, queretaro, quintana roo, san luis potosi, sinaloa, sonora,
		tabasco, tamaulipas, tlaxcala, veracruz, yucatan, zacatecas,

		buenos aires, caba, capital federal, ciudad autonoma de buenos aires, catamarca, chaco, chubut, corrientes, entre rios, formosa, jujuy, la pampa,
		mendoza, misiones, neuquen, rio negro, salta, san juan, san luis, santa cruz, santa fe, santiago del estero, tierra del fuego, tucuman,

		amazonas, antioquia, arauca, atlantico, bogota, bogota d.c, bolivar, boyaca, caldas, caqueta, casanare, cauca, cesar, choco, cundinamarca, guainia,
		guaviare, huila, la guajira, magdalena, meta, narino, norte de santander, putumayo, quindio, risaralda, san andres y providencia, santander, sucre,
		tolima, valle del cauca, vaupes, vichada,

		antofagasta, araucania, arica y parinacota, atacama, aysen, biobio, coquimbo, los lagos, los rios, magallanes, maule, nuble, o'higgins, santiago,
		tarapaca, valparaiso,

		ancash, apurimac, arequipa, ayacucho, cajamarca, callao, cusco, huancavelica, huanuco, ica, junin, la libertad, lambayeque, lima, loreto,
		madre de dios, moquegua, pasco, piura, puno, san martin, tacna, tumbes, ucayali`)
	// mexicanStates are short forms, some of them common words. They count only before a postcode.
	mexicanStates = words(`ags bc bcs camp chih chis coah col df dgo edomex gro gto hgo jal mex mich mor nay nl oax pue qro qroo sin slp son tab tamps
		tlax ver yuc zac`)
	// otherRegions are those that speak German or English, and countries. No county in -shire needs listing.
	otherRegions = phrases(`baden-wurttemberg, bayern, berlin, brandenburg, bremen, hamburg, hessen, mecklenburg-vorpommern, niedersachsen,
		nordrhein-westfalen, nrw, rheinland-pfalz, saarland, sachsen, sachsen-anhalt, schleswig-holstein, thuringen,
		burgenland, karnten, niederosterreich, oberosterreich, salzburg, steiermark, tirol, vorarlberg, wien, sudtirol,
		aargau, appenzell, basel-landschaft, basel-stadt, bern, freiburg, genf, glarus, graubunden, jura, luzern, neuenburg, nidwalden, obwalden,
		schaffhausen, schwyz, solothurn, tessin, thurgau, uri, waadt, wallis, zug, zurich,

		alabama, alaska, arizona, arkansas, california, colorado, connecticut, d.c, delaware, florida, georgia, hawaii, idaho, illinois, indiana, iowa,
		kansas, kentucky, louisiana, maine, maryland, massachusetts, michigan, minnesota, mississippi, missouri, montana, nebraska, nevada, new jersey,
		new mexico, new york, north carolina, north dakota, ohio, oklahoma, oregon, pennsylvania, rhode island, south carolina, south dakota, tennessee,
		texas, utah, vermont, virginia, washington, west virginia, wisconsin, wyoming,

		cornwall, cumbria, devon, dorset, east sussex, essex, fife, greater london, greater manchester, gwynedd, isle of wight, kent, london, merseyside,
		middlesex, norfolk, northumberland, powys, rutland, somerset, suffolk, surrey, tyne and wear, west midlands, west sussex,
		alberta, british columbia, manitoba, new brunswick, newfoundland, nova scotia, ontario, prince edward island, quebec, saskatchewan,
		new south wales, northern territory, queensland, south australia, tasmania, victoria, western australia,

		deutschland, germany, alemania, osterreich, austria, schweiz, switzerland, suiza, liechtenstein, luxemburg, luxembourg, frankreich, france, francia,
		italien, italy, italia, niederlande, netherlands, belgien, belgium, portugal, espana, spain, spanien, andorra,
		mexico, mexiko, argentina, argentinien, bolivia, chile, colombia, kolumbien, costa rica, cuba, ecuador, el salvador, guatemala, honduras, nicaragua,
		panama, paraguay, peru, puerto rico, republica dominicana, uruguay, venezuela,
		uk, u.k, united kingdom, great britain, grossbritannien, reino unido, england, scotland, wales, northern ireland, ireland, irland, irlanda,
		usa, u.s.a, united states, united states of america, estados unidos, canada, kanada, australia, australien, new zealand, south africa, india`)
)
