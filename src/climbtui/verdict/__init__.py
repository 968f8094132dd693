"""Pure judgement: the keep rules, protections, the auto policy and stability."""
