package catalog

// SkillRules say which skills a domain takes from its pages, and how they are offered.
type SkillRules struct{}

func (k *checker) skillRules(at Path, r *SkillRules) {}
