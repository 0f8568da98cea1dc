package api

func (h handlers) recordRoutes() []route { return nil }
