"""What an annotator is told when a connection ends, before their language is known."""

FAREWELLS = {
    "left": "Your answers are saved. 答案已保存。",
    "replaced": "You have connected from another window. 你已在另一个窗口连接。",
    "revoked": "This invitation is not valid; ask the coordinator. 邀请无效，请联系负责人。",
    "full": "The server is full; try again soon. 连接人数已满，请稍后再试。",
    "failed": "The app has stopped; tell the coordinator. 程序意外停止，请联系负责人。",
    "moved": "The study was moved or replaced; tell the coordinator. 研究文件已被移动或替换，请联系负责人。",
    "stopped": "The server has stopped; your answers are saved. 服务器已停止，答案已保存。",
}
