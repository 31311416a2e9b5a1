"""The methods of Norman et al. (2019) and Wadhwa et al. (2020), as extractors."""
