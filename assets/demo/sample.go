package demo

import "time"

// sampleRegister dates its cases back from now, so that the desk never looks abandoned.
func sampleRegister(now time.Time) *register {
	r := &register{lastNumber: 1030, settings: settings{Name: "Sample Clerk", Deputy: "none", Notify: true}}
	review := change{Status: inReview}
	for _, s := range []struct {
		daysAgo int
		request request
		changes []change
	}{
		{41, request{Applicant: "Example Housing Ltd", Type: "building", Address: "14 Orchard Road", Cost: 186000, Description: "Two flats in the roof space."}, []change{review, {Status: granted}}},
		{33, request{Applicant: "Placeholder Optics", Type: "sign", Address: "3 Market Square", Description: "Illuminated lettering above the shop window."}, []change{review, {Status: refused, Note: "The sign is illuminated and the site lies in the conservation area."}}},
		{27, request{Applicant: "Specimen Bakery", Type: "cafe", Address: "8 Market Square", Description: "Six tables along the shop front."}, []change{review, {Status: granted}}},
		{22, request{Applicant: "Template Logistics", Type: "building", Address: "2 Canal Wharf", Cost: 640000, Description: "Warehouse extension with a loading bay."}, []change{review}},
		{18, request{Applicant: "Erika Mustermann", Kind: "person", Type: "tree", Address: "27 Orchard Road", Description: "A storm-damaged ash beside the garage."}, []change{review, {Status: onHold, Note: "Replanting plan."}}},
		{14, request{Applicant: "Sample Music Society", Kind: "charity", Charity: "CH-0000-17", Type: "event", Address: "1 Alder Park", Guests: 450, Description: "Open-air concert at the bandstand."}, []change{review, {Status: onHold, Note: "Safety plan."}}},
		{9, request{Applicant: "Mockup Coffee House", Type: "cafe", Address: "5 Chapel Lane", Description: "Four tables and two parasols."}, []change{review}},
		{7, request{Applicant: "John Sample", Kind: "person", Type: "building", Address: "9 Mill Street", Cost: 48000, Description: "Conservatory on the garden side."}, []change{review}},
		{4, request{Applicant: "Prototype Cycles", Type: "sign", Address: "21 Station Road", Procedure: "express", Description: "Projecting sign beside the entrance."}, []change{review}},
		{2, request{Applicant: "Example Rowing Club", Type: "event", Address: "6 Canal Wharf", Guests: 120, Description: "Regatta with a barbecue."}, nil},
		{1, request{Applicant: "Juan Ejemplo", Kind: "person", Type: "tree", Address: "12 Mill Street", Description: "A poplar whose roots lift the drive."}, nil},
		{0, request{Applicant: "Lorem & Ipsum Books", Type: "sign", Address: "11 Chapel Lane", Description: "Painted wooden fascia board."}, nil},
	} {
		s.request.Email = "applicant@example.org"
		for field, value := range map[string]*string{"kind": &s.request.Kind, "procedure": &s.request.Procedure, "channel": &s.request.Channel} {
			faults{}.choice(field, value)
		}
		a := r.insert(s.request, now.AddDate(0, 0, -s.daysAgo))
		for i, c := range s.changes {
			c.Time = a.Received.AddDate(0, 0, 1+4*i)
			a.record(c)
		}
	}
	return r
}

// parcel is an entry of the land register.
type parcel struct {
	Number       string `json:"number"`
	Address      string `json:"address"`
	Zoning       string `json:"zoning"`
	Conservation bool   `json:"conservation_area"`
}

func sampleParcels() []parcel {
	return []parcel{
		{"101/3", "3 Market Square", "mixed", true},
		{"101/8", "8 Market Square", "mixed", true},
		{"104/5", "5 Chapel Lane", "mixed", true},
		{"104/11", "11 Chapel Lane", "mixed", true},
		{"212/9", "9 Mill Street", "residential", false},
		{"212/12", "12 Mill Street", "residential", false},
		{"230/14", "14 Orchard Road", "residential", false},
		{"230/27", "27 Orchard Road", "residential", false},
		{"305/21", "21 Station Road", "commercial", false},
		{"340/2", "2 Canal Wharf", "commercial", false},
		{"340/6", "6 Canal Wharf", "commercial", false},
		{"400/1", "1 Alder Park", "park", false},
	}
}
