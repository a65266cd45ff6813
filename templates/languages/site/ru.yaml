site:
  skip: К содержимому
  name: Сайт
  today: Сегодня
  calendar: Календарь
  projects: Проекты
  open: Открытые вопросы
  reviews: Разборы
  search: Поиск
  sign_in: Войти
  sign_in_hint: Откройте адрес, который вывел «daybook serve», или введите здесь его токен.
  token: Токен
  not_found: Не найдено
  failed: Не получилось
  no_document: Такого документа нет.
  project: Проект
  item: Позиция
  from: С
  to: По
  link:
    message: сообщение
    by_hand: вручную
    earlier: более раннее
    dead: Такого документа нет
  document:
    days: Дни
    day: "{{ value | date(format='%a, %-d %b') }}"
    tabs: Этот проект
    owned: "Ответственный: {{ owner }}{% if as_of %}, по состоянию на {{ as_of }}{% endif %}."
    download: Скачать
    backlinks: Сюда ссылаются
  month:
    steps: Месяцы
    title: "{{ value | date(format='%OB %Y') }}"
    name: "{{ value | date(format='%OB') }}"
    day: "{{ value | date(format='%a %-d') }}"
    entries: "{{ value }} {{ value | plural(one='запись', few='записи', other='записей') }}"
    download: Скачайте сроки
    subscribe: либо подпишитесь по этой ссылке
  list:
    no_projects: В daybook.yaml пока нет проектов.
    others: Другие документы
    open: "Открытые вопросы: за кем ход"
    unsure: Записи под вопросом
    unsure_link: Записи под вопросом
    unsure_order: Сначала открытые вопросы, затем самые новые
    nobody: Без ответственного
    not_read: не прочитано
    in_review: на согласовании
    empty: Здесь пусто.
  message:
    record: В дневнике
    conversation: Переписка
    moment: "{{ value | date(format='%a, %-d %b %Y') }}, {{ value | time }}"
    day: "{{ value | date(format='%-d %b') }}"
    waits_on: "адресат:"
    due: срок
    unsure: Разборщик в этом не уверен.
    no_entry: Это сообщение не стало записью.
    in_review: на согласовании
    after: "(открыто {{ days | days }})"
    snoozed: отложено до
    corrected: "{{ act | say(under='site.act') | capital }} {{ at | date(format='%-d %b %Y') }}, {{ who }}. {{ text }}"
    in_chat: Открыть в чате
    journal: Дневник за тот день
    no_conversation: В архиве на этом компьютере нет этой переписки.
    why: Чем закончилось
    date: Дата
  act:
    fixed: исправлено
    moved: перенесено
    struck: вычеркнуто
    snoozed: отложено
    unplanned: убрано из плана
    released: открыто клиенту
    forgotten: стёрто
    undone: отменено
  button:
    close: Закрыть
    confirm: Подтвердить
    reject: Отклонить
    move: Перенести срок
    snooze: Отложить до этой даты
    review: Составить разбор
    open_review: Открыть со шкалой времени, чтобы сохранить или напечатать
    search: Найти
  review:
    all: Все
    audience: Для кого
    studio: Для студии
    client: Для клиента
    written: Сохранённые
  find:
    words: Слова
    any: Любой
    kind: Вид
    person: Человек
    anyone: Любой
    match: Совпадение
    best: Лучшее
    exact: точное
    keyword: по словам
    semantic: по смыслу
    nothing: Ничего не найдено.
    note: Примечание
