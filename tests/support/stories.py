"""Invented stories for tests."""

import hashlib

FLOOD = (
    "Floodwater broke through the eastern levee of the Arden valley on Monday and drove 4,200 residents from "
    "their homes. Rescue crews in rubber boats worked through the night to reach farms cut off by the river. "
    "Officials said 12 people had died and warned that the water would not peak before Thursday. The regional "
    "hospital moved its patients to the upper floors, and schools were turned into shelters. Engineers blamed a "
    "neglected pumping station, which an audit had marked for replacement years earlier. Farmers expect to lose "
    "most of the barley harvest, and the railway to the coast will stay closed for at least a month."
)
CHESS = (
    "A schoolgirl from a fishing village won the national chess championship on Sunday after a final game that "
    "lasted seven hours. She sacrificed her queen on the thirtieth move and forced the defending champion to "
    "resign. Her coach, a retired ferry captain, taught her openings on a board painted on a crate. The "
    "federation has offered her a scholarship and a place on the olympiad team."
)
BANK = (
    "央行周三宣布下调存款准备金率，预计将释放长期资金用于支持小微企业和制造业贷款。有关负责人表示，稳健的货币政策取向没有改变，"
    "将继续保持流动性合理充裕。多家商业银行随后表示，会把降低的资金成本传导给实体经济，并加快审批速度。"
)


def flood(**fields):
    return {"id": "flood", "title": "Levee breaks in Arden valley", "body": FLOOD, "date": "2024-03-02", **fields}


def chess(**fields):
    return {"id": "chess", "title": "Schoolgirl takes chess title", "body": CHESS, "date": "2024-03-03", **fields}


def bank(**fields):
    return {"id": "bank", "title": "央行宣布降准", "body": BANK, "date": "2024-03-04", **fields}


def filler(number, **fields):
    letters = str.maketrans("0123456789", "ghijklmnop")
    words = [hashlib.sha256(f"{number} {n}".encode()).hexdigest()[:7].translate(letters) for n in range(40)]
    return {"id": f"n{number}", "title": " ".join(words[:4]), "body": " ".join(words), "date": "2024-03-02", **fields}
