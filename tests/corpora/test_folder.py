import unicodedata

import openpyxl
import pytest
from openpyxl.styles import PatternFill
from praatio import textgrid
from praatio.data_classes.interval_tier import IntervalTier

from phonascope.corpora.folder import Folder
from phonascope.corpora.sheet import Sheet
from phonascope.errors import PhonascopeError


@pytest.fixture
def lay_out(tmp_path):
    def lay_out(*names, **texts):
        for name in names:
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).touch()
        for name, text in texts.items():
            (tmp_path / f"{name}.csv").write_text(text)
        return tmp_path

    return lay_out


def folder(path, **settings):
    return Folder(format="folder", path=str(path), **settings).recordings()


def sheet(path, **settings):
    return Sheet(format="sheet", path=str(path / "s.csv"), **settings).recordings()


def fields(recordings, *names):
    return [tuple(getattr(each, name) for name in names) for each in recordings]


def test_classes_and_speakers_come_from_two_levels_of_folders(lay_out):
    path = lay_out("Healthy/anna/a.wav", "Healthy/anna/day 2/a.mp4", "Polyp/bo/a.WAV", "Polyp/bo/notes.docx")
    recordings, remarks = Folder(format="folder", path=str(path)).read()
    assert fields(recordings, "label", "speaker") == [("healthy", "anna")] * 2 + [("polyp", "bo")]
    assert "1 .docx" in remarks[0]


@pytest.mark.parametrize(
    ("names", "pattern"),
    [
        ([f"{n:03}_{task}" for n in range(9) for task in ("a_n", "phrase")], "{speaker}_{task}"),
        ([f"{n}-a_n" for n in range(9)], "{speaker}-{task}"),
        ([f"{task}_P{n}" for n in range(9) for task in "ai"], "{task}_{speaker}"),
        ([f"AVP{n:04}{task}" for n in range(9) for task in ("a1", "a2")], "{speaker:7}{task}"),
        ([f"{task}/s{n}_{task}" for n in range(9) for task in "aeiou"], "{speaker}_{task}"),
        ([f"take{take}/s{n}" for n in range(9) for take in range(6)], "{speaker}"),
        ([f"voice{n}" for n in range(9)], "{speaker}"),
    ],
)
def test_files_are_never_taken_for_speakers_and_the_pattern_that_is_shown_works(lay_out, names, pattern):
    path = lay_out(*(f"{label}/{name}.wav" for name in names for label in ("healthy", "polyp")))
    with pytest.raises(PhonascopeError, match="one person's recordings") as refusal:
        folder(path)
    assert f"--name '{pattern}'" in str(refusal.value)
    assert len({each.speaker for each in folder(path, name=pattern)}) == 9


def test_a_table_of_speakers_is_joined_by_number(lay_out):
    path = lay_out("HC/008_a.wav", "PD/012_a.wav", t="Nr.;Geschlecht;Alter;Klinik\n8;2;36-49;Ulm\n12;1;89+;Kiel\n")
    recordings = folder(path, name="{speaker}_{task}", speakers=[{"path": str(path / "t.csv")}], female=2, male=1)
    assert fields(recordings, "sex", "age", "task") == [("female", 42.5, "a"), ("male", 89, "a")]
    assert recordings[1].columns["klinik"] == "Kiel"


def test_numbers_that_start_again_in_each_classs_table_are_different_people(lay_out):
    path = lay_out("healthy/1.wav", "polyp/1.wav", a="id,sex,age\n1,f,35\n", b="id,sex,age\n1,m,70\n")
    tables = [{"path": str(path / "a.csv"), "label": "Gesund"}, {"path": str(path / "b.csv"), "label": "Polyp"}]
    recordings = folder(path, name="{speaker}", speakers=tables)
    assert fields(recordings, "speaker", "age") == [("healthy 1", 35), ("polyp 1", 70)]


def test_a_person_in_both_classes_tables_stays_one_speaker(lay_out):
    path = lay_out("healthy/1.wav", "polyp/1.wav", a="id,sex,age\n1,f,36\n", b="id,sex,age\n1,f,35\n")
    tables = [{"path": str(path / "a.csv"), "label": "healthy"}, {"path": str(path / "b.csv"), "label": "polyp"}]
    assert fields(folder(path, name="{speaker}", speakers=tables), "speaker", "age") == [("1", 36), ("1", 35)]


def test_speakers_folders_take_their_labels_from_a_table(lay_out):
    rows = "".join(f"sub-{n},{'HC' if n % 2 else 'polyp'},O\n" for n in range(8))
    path = lay_out(*(f"sub-{n}/ses-1/a.wav" for n in range(8)), t=f"participant_id,group,sex\n{rows}")
    recordings = folder(path, speakers=[{"path": str(path / "t.csv")}])
    assert fields(recordings[:2], "speaker", "label", "problem") == [("sub-0", "polyp", None), ("sub-1", "hc", None)]


def test_one_id_for_a_woman_and_a_man_stops_the_run(lay_out):
    path = lay_out(s="path,speaker,label,sex,age\na,1,healthy,f,35\nb,1,polyp,m,70\n")
    with pytest.raises(PhonascopeError, match=r"a woman of 35 in row 2, but a man of 70 in row 3.*--numbered-by-class"):
        sheet(path)
    assert len({each.speaker for each in sheet(path, numbered_by_class=True)}) == 2


@pytest.mark.parametrize(
    "header",
    ["Datei;Patient;Diagnose", "file;subject;Group", "File name;participant_id;class", "Archivo;Paciente;Diagnóstico"],
)
def test_common_headers_need_no_flag(lay_out, header):
    path = lay_out("v00.WAV", s=f'{header}\nv00;7;"Polyp; Reflux"\n')
    [recording] = sheet(path)
    assert (recording.source.path, recording.speaker) == (str(path / "v00.WAV"), "7")
    assert recording.diagnoses == ("polyp", "reflux")


def test_two_headers_that_fit_are_not_guessed_between(lay_out):
    with pytest.raises(PhonascopeError, match=r"either of 'Patient' and 'Subject'.*--column"):
        sheet(lay_out(s="path,Patient,Subject,label\na,1,2,x\n"))


def test_plus_and_minus_are_labels(lay_out):
    assert fields(sheet(lay_out(s="path,speaker,label\na,1,+\nb,2,-\n")), "label") == [("+",), ("-",)]


def test_stretches_of_one_file_are_recordings(lay_out):
    rows = ["0,5;1:02.5", ";3", "4;3", "x;", "0,5;1:02.5"]
    recordings = sheet(lay_out(s="path;speaker;label;start;end\n" + "".join(f"a.wav;1;x;{row}\n" for row in rows)))
    assert [each.source[-2:] for each in recordings[:2]] == [(0.5, 62.5), (None, 3)]
    problems = [each.problem and each.problem.partition(":")[0] for each in recordings]
    assert problems == [None, None, "impossible stretch", "impossible stretch", "repeated row"]


def test_a_textgrid_gives_the_stretches_and_their_tasks(lay_out):
    path, grid = lay_out("a.wav", s="path,speaker,label\na.wav,1,x\n"), textgrid.Textgrid()
    grid.addTier(IntervalTier("marks", [(1, 2.5, "Vowel"), (2.5, 3, "sil"), (3, 5, "Satz")], 0, 6))
    grid.save(str(path / "a.TextGrid"), "long_textgrid", True)
    assert [(each.task, *each.source[-2:]) for each in sheet(path)] == [("vowel", 1, 2.5), ("satz", 3, 5)]
    grid.addTier(IntervalTier("words", [(3, 4, "guten")], 0, 6))
    grid.save(str(path / "a.TextGrid"), "short_textgrid", True)
    with pytest.raises(PhonascopeError, match="--tier NAME"):
        sheet(path)
    assert len(sheet(path, tier="Marks")) == 2 and not sheet(path, tier=False)[0].source.is_stretch


def test_each_part_of_a_path_may_spell_its_accents_in_either_way(lay_out):
    name = f"Größe/{unicodedata.normalize('NFD', 'Müller')}.wav"
    path = lay_out(name, s="path,speaker,label\nGröße/Müller.wav,1,x\n")
    assert sheet(path)[0].source.path == str(path / name)


def test_a_coloured_cell_in_excels_last_row_is_no_row(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["path", "speaker", "label"])
    book.active.append(["a.wav", 1, "x"])
    book.active["A1048576"].fill = PatternFill("solid", "FFFF00")
    book.save(tmp_path / "s.xlsx")
    assert len(Sheet(format="sheet", path=str(tmp_path / "s.xlsx")).recordings()) == 1


def test_a_patient_with_a_second_diagnosis_stays_one_person(lay_out):
    path = lay_out(s='path,speaker,label\na,1,healthy\nb,1,polyp\nc,1,"edema; polyp"\n')
    assert [each.speaker for each in sheet(path, numbered_by_class=True)] == ["healthy 1", "polyp 1", "polyp 1"]


def test_a_table_gives_nobody_anothers_row(lay_out):
    path = lay_out(
        s="path,speaker\na,01-02\nb,02-01\n", t="id,label,grade\n1-2,polyp,3\n", u="id,grade\n1-2,3\n1-2,0\n"
    )
    assert fields(sheet(path, speakers=[{"path": str(path / "t.csv")}]), "label") == [("polyp",), ("",)]
    with pytest.raises(PhonascopeError, match="rows 2 and 3 both describe"):
        sheet(path, speakers=[{"path": str(path / "u.csv")}])


def test_a_patterns_parts_are_read_as_columns_are(lay_out):
    [recording] = folder(lay_out("healthy/7_F_45y_old.wav"), name="{Speaker}_{Sex}_{Age}_{age_group}")
    assert (recording.sex, recording.age, recording.columns["age_group"]) == ("female", 45, "old")
