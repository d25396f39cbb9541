# phonascope: from voice recordings to classifiers and a report. The studies are in config.yaml.

from snakemake.utils import min_version

from phonascope.workflow import paths
from phonascope.workflow.job import inputs_of, one_of, params_of, resources_of
from phonascope.workflow.session import Session

min_version("9.27")

# No `configfile:` here: the library lays the user's config over config.yaml by its own rules.
session = Session(workflow, config)
corpora, studies, threads_of = session.corpora, session.studies, session.threads_of
ENVIRONMENT = f"{workflow.basedir}/envs/phonascope.yaml"


wildcard_constraints:
    study=f"[^/]+(?:{paths.DEVELOPMENT})?",
    corpus="[^/]+",
    feature="[^/]+",
    system="[^/]+",
    model="[^/]+",
    first="[0-9]+",
    last="[0-9]+",


rule all:
    default_target: True
    input:
        session.targets,


include: "rules/corpora.smk"
include: "rules/preprocess.smk"
include: "rules/features.smk"
include: "rules/sweep.smk"
include: "rules/train.smk"
include: "rules/report.smk"


onstart:
    session.start()


onsuccess:
    session.finish()
