"""How papers announce a confidence interval and join its bounds, as parts of patterns."""

CONFIDENCE = (
    r"(?:(?:\d\d(?:\.\d)?\s?(?:%|per ?cent);?|95)[\s-]?)?(?:exact )?"
    r"(?:(?<![A-Za-z])(?:C\.?\s?I|CL|CrI|FCI|c\.i|ci|Cl|IC)s?(?![A-Za-z])\.?|"
    r"(?i:(?:confidence|credible|credibility)[- ](?:intervals?|limits?|bounds?)))"
    r"(?:\s?\(?9\d\s?%\)?(?!\s?[-–]|\s?to))?"
)
TO = r"\s?(?:[-‐‑‒–—−~∼～]{1,2}(?: to)?|to)\s?"
