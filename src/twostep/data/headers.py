"""What columns are called in the field, most specific first. Letter case and punctuation do not count."""

import re

SAMPLE = (
    *("cosmicid", "cosmic", "sangermodelid", "modelid", "depmapid", "tumorsamplebarcode", "sampleid"),
    *("sample", "samples", "samplename", "samplenames", "celllineid", "cellid", "celllinename", "cellline"),
    *("celllines", "modelname", "model", "line", "cell", "patientid", "patient"),
)
GENE = (
    *("hugosymbol", "genesymbol", "genesymbols", "hgncsymbol", "symbol", "genename", "genenamed", "gene"),
    *("genes", "feature", "geneid"),
)
DRUG = ("drugname", "drug", "drugs", "compoundname", "compound", "treatment", "inhibitor")
DRUG_ID = ("drugid", "compoundid", "treatmentid")
TISSUE = ("tissue", "tissuetype", "tissueoforigin", "lineage", "oncotreelineage", "primarysite", "cancertype")
HISTOTYPE = ("histotype", "histology", "subtype")
IDENTIFIER = (*SAMPLE, *GENE, *DRUG, *DRUG_ID, "id", "name")

# Columns that hold numbers but no measurements. CellMiner adds a footnote letter to each.
ANNOTATION = re.compile(
    r"chr|(entrez(gene)?(id)?|chromosome|start|end|strand|(gene)?length|locusid|probe(set)?id|genetitle)[a-h]?"
)
TOTAL = re.compile(r"(grand)?totals?|sum|mean|average")


def plain(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))


def find(header: list[str], names: tuple[str, ...]) -> list[int]:
    """The columns that have one of `names`, in the order of `names`."""
    found = [(names.index(name), k) for k, name in enumerate(map(plain, header)) if name in names]
    return [k for _, k in sorted(found)]
