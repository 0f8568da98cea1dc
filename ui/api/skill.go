package api

func (h handlers) skillRoutes() []route { return nil }
