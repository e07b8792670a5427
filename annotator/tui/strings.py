"""Every word of the annotator's app, in English, Simplified Chinese and Traditional Chinese."""

import locale
import os
import re
import sys

from annotator.spec import LANGUAGES, Language

STRINGS: dict[str, tuple[str, str, str]] = {
    # Keys
    "help": ("Help", "帮助", "幫助"),
    "quit": ("Quit", "退出", "離開"),
    "home": ("Home", "首页", "主頁"),
    "close": ("Close", "返回", "返回"),
    "open": ("Open", "打开", "開啟"),
    "move": ("Move", "移动", "移動"),
    "scroll": ("Scroll", "滚动", "捲動"),
    "theme": ("Light or dark", "浅色/深色", "淺色/深色"),
    "language": ("语言/語言", "语言 Language", "語言 Language"),
    "guidelines": ("Guidelines", "标注说明", "標註指引"),
    "continue": ("Continue", "继续", "繼續"),
    "back": ("Back", "上一题", "上一題"),
    "forward": ("Next", "下一题", "下一題"),
    "abstain": ("Abstain", "弃答", "棄答"),
    "flag": ("Flag", "标记问题", "標記問題"),
    "overview": ("Overview", "总览", "總覽"),
    "pause": ("Pause", "暂停", "暫停"),
    "notes": ("Notes", "笔记", "筆記"),
    "aids": ("Reading aids", "阅读辅助", "閱讀輔助"),
    "save": ("Save", "保存", "儲存"),
    "submit": ("Submit", "提交", "提交"),
    "confirm": ("Yes", "确定", "確定"),
    "cancel": ("Not yet", "取消", "取消"),
    "clear": ("Clear", "清除", "清除"),
    "erase": ("Erase a character", "删除一个字", "刪除一個字"),
    "pick": ("Answer", "作答", "作答"),
    "page": ("More labels", "翻页", "翻頁"),
    "browse": ("All labels", "全部类别", "全部類別"),
    "select": ("Select", "选词", "選詞"),
    "extend": ("Extend", "扩选", "擴選"),
    "line": ("Line up or down", "上下移动一行", "上下移動一行"),
    "next_match": ("Next match", "下一处", "下一處"),
    "by_character": ("By character", "逐字选择", "逐字選取"),
    "by_word": ("By word", "逐词选择", "逐詞選取"),
    "select_character": ("Select a character", "选一个字", "選一個字"),
    "extend_character": ("Extend by a character", "扩选一个字", "擴選一個字"),
    "as_typed": ("Answer as typed", "按输入的文字作答", "用輸入的文字作答"),
    "tones": ("Tone chart", "声调表", "聲調表"),
    "write_note": ("Write a note", "写笔记", "寫筆記"),
    "ready": ("Ready", "准备好了", "準備好了"),
    "hand_in": ("Hand in", "交卷", "交卷"),
    "agree": ("I agree", "我同意", "我同意"),
    # Phases
    "training": ("Training", "练习", "練習"),
    "discussion": ("Discussion", "讨论", "討論"),
    "waiting": ("Waiting", "等待中", "等候中"),
    "validation": ("Validation", "正式作答", "正式作答"),
    "done": ("Handed in", "已交卷", "已交卷"),
    "about_training": (
        "First, {count} training items. You see the right answer after each; your first answer is the one recorded.",
        "先做 {count} 道练习题。每答一题都会看到正确答案，记录的是你第一次的作答。",
        "先做 {count} 條練習題。每答一題都會看到正確答案，記錄的是你第一次的作答。",
    ),
    "about_discussion": (
        "Next, go over the training items with the others, and leave notes on what you learned.",
        "接下来和大家一起回顾练习题，把心得写成笔记。",
        "接下來和大家一起重溫練習題，把心得寫成筆記。",
    ),
    "about_validation": (
        "Now {count} items on your own, with no feedback. You can change an answer until you hand in.",
        "现在请独立完成 {count} 道题，不再显示对错。交卷之前都可以修改。",
        "現在請獨立完成 {count} 題，不再顯示對錯。交卷之前都可以修改。",
    ),
    "autosave": (
        "Every answer is saved at once. You can quit at any time and come back.",
        "每次作答都会立即保存，随时可以退出，下次接着做。",
        "每次作答都會即時儲存，隨時可以離開，下次再繼續。",
    ),
    # Home
    "who": ("Who are you?", "请选择你的名字", "請選擇你的名字"),
    "waiting_for": ("waiting for {names}", "正在等 {names}", "正在等 {names}"),
    "waiting_for_opening": ("waiting for the coordinator", "等待负责人开放", "等候負責人開放"),
    "group_waits": ("the group is waiting for you", "大家都在等你", "大家都在等你"),
    "all_done": (
        "You have finished every task. Thank you!",
        "所有任务都已完成，谢谢你！",
        "所有任務都已完成，多謝你！",
    ),
    "send_back": (
        "Now quit, and send the file {file} back to the coordinator.",
        "现在请退出，并把文件 {file} 发回给负责人。",
        "現在請離開程式，並把檔案 {file} 傳回給負責人。",
    ),
    "then_merge": (
        "When a new file comes, run: annotate merge NEW_FILE --study {file}",
        "收到新文件后，请运行：annotate merge 新文件 --study {file}",
        "收到新檔案後，請執行：annotate merge 新檔案 --study {file}",
    ),
    "merged": (
        "Merged into {file}. New answers: {answers}. Other changes: {changes}.",
        "已把新内容合并到 {file}：{answers} 个答案，{changes} 项其他更新。",
        "已把新內容合併到 {file}：{answers} 個答案，{changes} 項其他更新。",
    ),
    "merged_person": (
        "{name}: {added} added, {changed} changed, {aside} set aside",
        "{name}：新增 {added} 题，更改 {changed} 题，未采用 {aside} 题",
        "{name}：新增 {added} 題，更改 {changed} 題，未採用 {aside} 題",
    ),
    "merged_changed": ("Changed: {items}", "已更改：{items}", "已更改：{items}"),
    "merged_after_hand_in": (
        "Kept but set aside, as the hand-in stands: {items}",
        "已保留但未采用，以交卷的答案为准：{items}",
        "已保留但未採用，以交卷的答案為準：{items}",
    ),
    "merged_superseded": (
        "Kept but set aside, as another answer of theirs counts: {items}",
        "已保留但未采用，以同一人的另一次作答为准：{items}",
        "已保留但未採用，以同一人的另一次作答為準：{items}",
    ),
    "merged_handed_in": (
        "Handed in, and now final: {count}",
        "已交卷，不再更改：{count} 题",
        "已交卷，不再更改：{count} 題",
    ),
    "next": ("Next", "接下来请运行", "接下來請執行"),
    "check_or_ask": (
        "Check the file's name and folder, or show this message to the coordinator.",
        "未能完成。请检查文件名和所在的文件夹，或把这条消息发给负责人。",
        "未能完成。請檢查檔案名稱和所在的資料夾，或把這條訊息傳給負責人。",
    ),
    # Guidelines
    "notice": ("Content notice", "内容提示", "內容提示"),
    "labels": ("Labels", "类别", "類別"),
    "earlier_notes": ("Notes from earlier rounds", "以往各轮的笔记", "以往各輪的筆記"),
    "group_notes": ("The group's notes", "大家的笔记", "大家的筆記"),
    "credit": ("Data: {credit}", "数据来源：{credit}", "資料來源：{credit}"),
    # Items
    "more_below": ("▼ {count} more lines: PgDn", "▼ 下面还有 {count} 行：PgDn", "▼ 下面還有 {count} 行：PgDn"),
    "more_above": ("▲ {count} above: PgUp", "▲ 上面还有 {count} 行：PgUp", "▲ 上面還有 {count} 行：PgUp"),
    "automatic": ("Automatic aids: they can be wrong", "自动生成，可能有误", "自動產生，可能有錯"),
    "right": ("✓ Right", "✓ 答对了", "✓ 答對了"),
    "wrong": ("✗ Not right", "✗ 答错了", "✗ 答錯了"),
    "partly": ("Score {score}", "得分 {score}", "得分 {score}"),
    "gold_is": ("Answer: ", "正确答案：", "正確答案："),
    "reference_is": ("Reference: ", "参考答案：", "參考答案："),
    "you_said": ("Yours: ", "你的答案：", "你的答案："),
    "skipped": ("You abstained", "已弃答", "已棄答"),
    "abstained": ("abstained", "弃答", "棄答"),
    "running_score": ("{points} of {done} right", "答对 {points}/{done}", "答對 {points}/{done}"),
    "running_mean": ("mean score {score}", "平均 {score} 分", "平均 {score} 分"),
    "saved": ("Item {number} saved: {answer}", "第 {number} 题已保存：{answer}", "第 {number} 題已儲存：{answer}"),
    "flagged": ("⚑ flagged", "⚑ 已标记", "⚑ 已標記"),
    "not_taken_unseen": (
        "Not taken: this had only just appeared. Read it, then press again.",
        "刚才的按键未生效：这一页才刚出现，请看清后再按。",
        "剛才的按鍵未生效：這一頁才剛出現，請看清楚再按。",
    ),
    "not_taken_repeat": (
        "Not taken: held down or pressed twice. Let go, wait a moment, then press once.",
        "刚才的按键未生效：按住或连按不算。请松开，稍等一下再按一次。",
        "剛才的按鍵未生效：按住或連按不算。請放手，等一下再按一次。",
    ),
    "key_unused": ("That key does nothing here.", "这个键在这里没有作用。", "這個鍵在這裏沒有作用。"),
    "enter_to_go_on": ("Not taken: press Enter to go on.", "未生效：请按 Enter 继续。", "未生效：請按 Enter 繼續。"),
    "no_such_option": (
        "Not taken: no label on screen has that number.",
        "未生效：没有这个编号。",
        "未生效：沒有這個編號。",
    ),
    "no_item_there": ("There are no more items that way.", "这个方向没有别的题了。", "這個方向沒有其他題目了。"),
    "nothing_to_submit": ("There is no answer to submit yet.", "还没有可以提交的答案。", "還沒有可以提交的答案。"),
    "clear_to_abstain": (
        "Not taken: to abstain, first empty the box.",
        "未生效：要弃答，请先清空输入框。",
        "未生效：要棄答，請先清空輸入框。",
    ),
    "answered_elsewhere": (
        "Not saved: this item was just answered from elsewhere. To change that answer, answer again.",
        "未保存：这一题刚在别处答过。如要更改，请再答一次。",
        "未儲存：這一題剛在別處答過。如要更改，請再答一次。",
    ),
    "fix_jyutping": ("Not taken: fix the Jyutping first.", "未提交：请先改正粤拼。", "未提交：請先改正粵拼。"),
    "study_busy": (
        "Not saved yet: waiting for another program ({seconds} s)",
        "尚未保存：正在等待另一个程序（{seconds} 秒）",
        "尚未儲存：正在等候另一個程式（{seconds} 秒）",
    ),
    "unsent_mark": ("not sent", "未提交", "未提交"),
    "left_unsent": (
        "What you entered for item {number} is not sent. It is kept as a draft.",
        "第 {number} 题的内容尚未提交，草稿已保留。",
        "第 {number} 題的內容尚未提交，草稿已保留。",
    ),
    "unsent_count": ("Not sent yet: {count}", "还有 {count} 处未提交", "還有 {count} 處未提交"),
    "note_unsent": ("Your note is not shared yet", "你的笔记尚未发布", "你的筆記尚未發佈"),
    "unsent_title": ("Not sent", "未提交的内容", "未提交的內容"),
    "unsent_about": (
        "You began these and have not sent them ({count}). Go back to the first, or discard them all?",
        "下面 {count} 处内容写了但还没有提交。要回去处理，还是全部放弃？",
        "下面 {count} 處內容寫了但還沒有提交。要回去處理，還是全部放棄？",
    ),
    "unsent_answer": ("Answer: ", "答案：", "答案："),
    "unsent_note": ("Note: ", "笔记：", "筆記："),
    "unsent_flag": ("Flag: ", "问题标记：", "問題標記："),
    "go_to_draft": ("Go to it", "回去处理", "回去處理"),
    "discard": ("Discard", "全部放弃", "全部放棄"),
    "flag_title": ("What is wrong with this item?", "这道题有什么问题？", "這一題有甚麼問題？"),
    "flag_about": (
        "Only the coordinator sees this. To take a flag away, clear it and save.",
        "只有负责人能看到。清空后保存即可取消标记。",
        "只有負責人會看到。清空後儲存即可取消標記。",
    ),
    "no_comment": ("(no comment)", "（未填写说明）", "（未填寫說明）"),
    "paused": ("Paused. The clock is stopped.", "已暂停，不计时。", "已暫停，不計時。"),
    "too_small": ("Please make the window larger.", "请把窗口调大一些。", "請把視窗調大一些。"),
    # Inputs
    "picker_hint": (
        "Type initials, pinyin or characters, then a digit",
        "输入拼音首字母、全拼或汉字，再按数字选择",
        "輸入拼音首字母、全拼或漢字，再按數字選擇",
    ),
    "picker_hint_cantonese": (
        "Type initials, Jyutping or characters, then a digit",
        "输入粤拼首字母、粤拼或汉字，再按数字选择",
        "輸入粵拼首字母、粵拼或漢字，再按數字選擇",
    ),
    "more_labels": ("▼ {count} more: Tab", "▼ 还有 {count} 个：Tab", "▼ 還有 {count} 個：Tab"),
    "choose_label": ("Choose a label.", "请选择一个类别。", "請選擇一個類別。"),
    "no_match": ("No label matches", "没有匹配的类别", "沒有相符的類別"),
    "span_hint": (
        "Drag the mouse, use the arrow keys, or type words or pinyin to find them",
        "拖动鼠标或用方向键选择，也可以输入文字或拼音查找",
        "拖曳滑鼠或用方向鍵選取，也可以輸入文字或拼音尋找",
    ),
    "selected": ("Selected: ", "已选：", "已選："),
    "typed": ("As typed: ", "自行输入：", "自行輸入："),
    "match": ("match {number} of {count}", "第 {number} 处，共 {count} 处", "第 {number} 處，共 {count} 處"),
    "not_in_passage": ("not in the passage", "文章中没有", "文章中沒有"),
    "jyutping_spelling": ("“{typed}” is not Jyutping", "“{typed}”不是粤拼音节", "「{typed}」不是粵拼音節"),
    "jyutping_no-tone": (
        "“{typed}”: each syllable needs a tone, 1 to 6",
        "“{typed}”：每个音节都要加声调 1 至 6",
        "「{typed}」：每個音節都要加聲調 1 至 6",
    ),
    "jyutping_tone": ("“{typed}”: tones run from 1 to 6", "“{typed}”：声调只有 1 至 6", "「{typed}」：聲調只有 1 至 6"),
    "tone_1": ("high level", "高平", "高平"),
    "tone_2": ("high rising", "高升", "高升"),
    "tone_3": ("mid level", "中平", "中平"),
    "tone_4": ("low falling", "低降", "低降"),
    "tone_5": ("low rising", "低升", "低升"),
    "tone_6": ("low level", "低平", "低平"),
    # Discussion
    "task_notes": ("Notes on the whole task", "关于整个任务的笔记", "關於整個任務的筆記"),
    "missed": ("{missed} of {count} missed", "{missed} 人答错（共 {count} 人）", "{missed} 人答錯（共 {count} 人）"),
    "discussion_how": (
        "These are the training items, with how many people missed each. Open any to compare answers and write a "
        "note. Then say that you are ready.",
        "下面是练习题，以及每题有几人答错。打开一题可以对照大家的答案、写下心得。看完后请选“我准备好正式作答了”。",
        "下面是練習題，以及每題有幾人答錯。開啟一題可以對照大家的答案、寫下心得。看完後請選「我準備好正式作答了」。",
    ),
    "discussion_frozen": (
        "These are the training items, with how many people missed each, and the group's notes.",
        "下面是练习题、每题有几人答错，以及大家的笔记。",
        "下面是練習題、每題有幾人答錯，以及大家的筆記。",
    ),
    "say_ready": ("I am ready for validation", "我准备好正式作答了", "我準備好正式作答了"),
    "start_validation": ("Validation is open: start", "可以开始正式作答了", "可以開始正式作答了"),
    "you_are_ready": ("You are ready; {waiting}", "你已准备好，{waiting}", "你已準備好，{waiting}"),
    "ready_about": (
        "When everyone is ready, validation opens and the notes can no longer be changed. Are you ready?",
        "所有人都准备好后，就开始正式作答，笔记也不能再修改。你准备好了吗？",
        "所有人都準備好後，就開始正式作答，筆記也不能再修改。你準備好了嗎？",
    ),
    "note_about": (
        "Everyone on the panel sees this. Enter starts a new line; Esc keeps a draft.",
        "所有标注员都能看到。按 Enter 换行，按 Esc 保留草稿。",
        "所有標註員都會看到。按 Enter 換行，按 Esc 保留草稿。",
    ),
    "draft_kept": ("Not sent yet: your draft is kept.", "尚未提交，草稿已保留。", "尚未提交，草稿已保留。"),
    # Overview
    "unanswered_mark": ("not answered", "未作答", "未作答"),
    "left_to_answer": ("{count} still to answer: go on", "还有 {count} 题未作答：继续", "還有 {count} 題未作答：繼續"),
    "all_answered": ("All answered: hand in", "已全部作答：交卷", "已全部作答：交卷"),
    "hand_in_about": (
        "After you hand in, your answers cannot be changed. Hand in now?",
        "交卷后就不能再修改答案。现在交卷吗？",
        "交卷後就不能再修改答案。現在交卷嗎？",
    ),
    # Consent
    "consent_title": ("Before you start", "开始之前", "開始之前"),
    "consent": (
        "This study measures how well people do on language tasks. It records your answers, your notes and the "
        "time you take. Results may be published, under a pseudonym. Taking part is your choice, and you may stop "
        "at any time. Ask the coordinator if anything is unclear.",
        "本研究旨在测量人们在语言任务上的表现，会记录你的答案、笔记和用时。结果可能以化名形式发表。"
        "参加与否完全自愿，你可以随时退出。如有疑问，请联系负责人。",
        "本研究旨在量度人們在語言任務上的表現，會記錄你的答案、筆記和所用時間。結果可能以化名形式發表。"
        "參加與否完全自願，你可以隨時退出。如有疑問，請聯絡負責人。",
    ),
    "ask_language": (
        "What is your first language or dialect?",
        "你的母语（或方言）是什么？",
        "你的母語（或方言）是甚麼？",
    ),
    "ask_region": ("Where did you grow up?", "你在哪里长大？", "你在哪裏長大？"),
    "ask_age": ("What is your age group, such as 20-29?", "你的年龄段是？（如 20-29）", "你的年齡組別是？（如 20-29）"),
    "ask_education": ("What is your highest education?", "你的最高学历是？", "你的最高學歷是？"),
    "may_skip": ("You may leave this empty.", "可以不填。", "可以不填。"),
    # Refusals
    "not_saved": (
        "NOT SAVED ({cause}) Please tell the coordinator, then try again.",
        "未能保存！（{cause}）请告知负责人，然后重试。",
        "未能儲存！（{cause}）請通知負責人，然後再試。",
    ),
    "withdrawn": ("You are no longer on this panel.", "你已不在本研究的名单中。", "你已不在本研究的名單中。"),
    "wrong_stage": (
        "Not saved: this part was finished in another window. Press Esc.",
        "未保存：这一部分已在另一个窗口完成。请按 Esc。",
        "未儲存：這一部分已在另一個視窗完成。請按 Esc。",
    ),
    "notes_frozen": (
        "Validation has opened, so notes can no longer be changed.",
        "正式作答已经开始，笔记不能再修改。",
        "正式作答已經開始，筆記不能再修改。",
    ),
    "unanswered": (
        "Answer or abstain on every item first.",
        "请先完成每一题（可以弃答）。",
        "請先完成每一題（可以棄答）。",
    ),
    "final": ("Not saved: this answer was handed in.", "未保存：这一题已经交卷。", "未儲存：這一題已經交卷。"),
    "unsent": (
        "Something that you wrote is not sent yet. Press Esc and try again.",
        "还有内容未提交。请按 Esc 返回后再试。",
        "還有內容未提交。請按 Esc 返回後再試。",
    ),
    "changed_elsewhere": (
        "Not handed in: your answers were just changed from elsewhere. Press Esc and look them over.",
        "未交卷：你的答案刚在别处被更改。请按 Esc 返回并检查。",
        "未交卷：你的答案剛在別處被更改。請按 Esc 返回並檢查。",
    ),
    "study_replaced": (
        "The app has stopped, as {file} was moved, replaced or restored while it was open. Nothing more was saved in "
        "it. Tell the coordinator, then start again.",
        "程序已停止：{file} 在使用期间被移动、替换或还原，此后没有再保存任何内容。请告知负责人，然后重新打开。",
        "程式已停止：{file} 在使用期間被移動、替換或還原，此後沒有再儲存任何內容。請通知負責人，然後重新開啟。",
    ),
    "text_not_saved": (
        "This text of yours could not be saved:",
        "下面这段文字未能保存，请自行复制：",
        "下面這段文字未能儲存，請自行複製：",
    ),
    "too_long": ("This is too long to save.", "内容太长，无法保存。", "內容太長，無法儲存。"),
    "crashed": (
        "Sorry, the app has stopped. Your answers are saved: start it again to go on.",
        "抱歉，程序意外停止。你的答案都已保存，重新打开即可继续。",
        "抱歉，程式意外停止。你的答案都已儲存，重新開啟即可繼續。",
    ),
}


class Voice:
    """Says things in the language of the moment."""

    def __init__(self, language: Language) -> None:
        self.language = language

    def __call__(self, key: str, **values: object) -> str:
        return STRINGS[key][LANGUAGES.index(self.language)].format(**values)


def language_of(locale_name: str) -> Language:
    parts = set(re.split(r"[^a-z]+", locale_name.lower()))
    if not parts & {"zh", "yue", "cmn", "chinese"}:
        return "en"
    traditional = parts & {"hant", "tw", "hk", "mo", "yue", "traditional"} and "hans" not in parts
    return "zh-Hant" if traditional else "zh-Hans"


def system_language() -> Language:
    for variable in ("ANNOTATE_LOCALE", "LC_ALL", "LC_MESSAGES", "LANG"):
        if os.environ.get(variable):
            return language_of(os.environ[variable])
    # Windows sets none of them, and names its locales like "Chinese (Traditional)_Hong Kong SAR".
    return language_of(locale.getlocale()[0] or "") if sys.platform == "win32" else "en"
