"""Invented papers, written to files as users would have them."""

from xml.sax.saxutils import escape

GENES = ("ATM", "BRCA1", "BRCA2", "CHEK2", "MLH1", "MSH2", "PALB2", "TP53")


def jats(title, *, pmid=None, doi=None, abstract="", methods="", results="", table=()):
    identifiers = "".join(
        f'<article-id pub-id-type="{kind}">{value}</article-id>'
        for kind, value in (("pmid", pmid), ("doi", doi))
        if value
    )
    rows = ["<tr>" + "".join(f"<td>{escape(cell)}</td>" for cell in row) + "</tr>" for row in table]
    grid = (
        "<table-wrap><label>Table 1</label><caption><p>Risk of breast cancer</p></caption>"
        f"<table><thead>{rows[0]}</thead><tbody>{''.join(rows[1:])}</tbody></table></table-wrap>"
        if rows
        else ""
    )
    body = (
        f"<body><sec><title>Methods</title><p>{escape(methods)}</p></sec>"
        f"<sec><title>Results</title><p>{escape(results)}</p>{grid}</sec></body>"
        if methods or results or rows
        else ""
    )
    return (
        f"<article><!-- Invented. --><front><article-meta>{identifiers}<title-group><article-title>"
        f"{escape(title)}</article-title></title-group><abstract><p>{escape(abstract)}</p></abstract>"
        f"</article-meta></front>{body}</article>"
    )


def ris(title, abstract="", *, pmid=None, doi=None):
    tags = [("TY", "JOUR"), ("TI", title), ("AB", abstract), ("DO", doi)]
    tags += [("DB", "PubMed"), ("AN", pmid)] if pmid else []
    return "".join(f"{tag}  - {value}\n" for tag, value in tags if value) + "ER  - \n\n"


def write(folder, name, text):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def risk_paper(number):
    """A case-control study whose PMID and ratios follow from its number."""
    ratios = {gene: 1.5 + (number * 7 + n * 31) % 300 / 100 for n, gene in enumerate(GENES[:4])}
    rows = [(gene, f"{x:.2f} ({x * 0.7:.2f}-{x * 1.4:.2f})") for gene, x in ratios.items()]
    return jats(
        f"Germline variants and breast cancer in invented cohort number {number}",
        pmid=99100000 + number,
        abstract="We sequenced four susceptibility genes in carriers and controls.",
        methods=f"We recruited {900 + number} women with breast cancer from the regional registry.",
        results="Pathogenic variants in each gene raised the risk (Table 1).",
        table=[("Gene", "OR (95% CI)"), *rows],
    )
