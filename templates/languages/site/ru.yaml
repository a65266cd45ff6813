site:
  skip: К содержимому
  name: Сайт
  today: Сегодня
  calendar: Календарь
  projects: Проекты
  open: Открытое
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
  tools: Инструменты
  offline: daybook не отвечает. Запущен ли «daybook serve»?
  link:
    message: сообщение
    by_hand: вручную
    earlier: более раннее
    dead: Такого документа нет
    edited: позже изменено
    deleted: позже удалено
  document:
    days: Дни
    tabs: Этот проект
    owned: "Ответственный: {{ owner }}{% if as_of %}, по состоянию на {{ as_of | short_day }}{% endif %}."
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
    short: "{{ value | date(format='%b') }}"
    promise: "Обещание ({{ who }}): {{ name }}{% if is_missed %}, не выполнено{% endif %}"
  list:
    no_projects: Проектов пока нет. Добавьте проект в настройках.
    others: Другие документы
    open: "Открытые вопросы: за кем ход"
    unsure: Записи под вопросом
    unsure_link: В чём разборщик не уверен
    unsure_order: Другие записи, сначала новые
    nobody: Без ответственного
    empty: Здесь пусто.
    unsure_open: Открыто, если разборщик прав
  message:
    record: В дневнике
    no_entry: Это сообщение не стало записью.
    in_chat: Открыть в чате
    journal: Дневник за тот день
    no_conversation: В архиве на этом компьютере нет этой переписки.
    struck: Это убрано из дневника.
  act:
    fixed: исправлено
    moved: перенесено
    struck: вычеркнуто
    snoozed: отложено
    unplanned: убрано из плана
    released: открыто клиенту
    forgotten: стёрто
    undone: отменено
    confirmed: подтверждено
  review:
    all: Все
    audience: Для кого
    studio: Для студии
    client: Для клиента
    written: Сохранённые
    about: Что происходило в проекте. За каждой строкой стоит сообщение.
    open: Разбор
    show: Показать
    download: "Скачать {% if is_clients %}версию для клиента{% else %}внутреннюю версию{% endif %}"
    save: Сохранить целиком в хранилище
    saved: Разбор сохранён.
    backwards: Начало периода позже его конца. Поменяйте даты местами.
    changed: Разбор изменился после того, как вы выбрали строки. Вернитесь, обновите страницу и выберите их заново.
    check: Перед отправкой
    guesses: "{% if count %}Строк, основанных на том, как daybook понял сообщение, без правки человеком: {{ count }}. Отметьте те, что не должны попасть в файл.{% else %}Ни одна строка не основана на догадке.{% endif %}"
    timeline: Шкала времени, на которой показаны те же факты
    messages: Другие упомянутые сообщения
    message: "{{ at | short_day }} {{ at | time }}, {{ who }}{% if text or files %}: {{ value | whole_quote }}{% else %}: записано вручную{% endif %}"
    by_hand: Записано в студии вручную.
    not_shown: Сообщение, которое в этой копии не приводится.
    in_chat: в чате
  find:
    words: Слова
    any: Любой
    kind: Вид
    person: Человек
    anyone: Любой
    match: Совпадение
    best: Сначала лучшие
    exact: точное
    keyword: по словам
    semantic: по смыслу
    nothing: Ничего не найдено.
    go: Найти
    filters: Фильтры
    order: Порядок
    newest: Сначала новые
    oldest: Сначала старые
    count: "Найдено: {{ all }}{% if is_cut %} или больше{% endif %}{% if last - first + 1 < all %}, показаны {{ first }}–{{ last }}{% endif %}"
    pages: Страницы
    previous: Назад
    next: Дальше
  day:
    journal: Дневник
    news: Что нового
    unsure: "Открытых вопросов, в которых разборщик не уверен: {{ count }}"
    tick: "Сделано: {{ value }}"
    done: "Больше ничего не нужно: {{ value }}"
    effect: "Ответ «да» {% if moves_to %}перенесёт срок на {{ moves_to | short_day }}{% else %}закроет вопрос{% endif %}.{% for one in cleared %} Исчезнет «{{ one.label }}: {{ one.title }}».{% endfor %}{% for one in raised %} Появится «{{ one.label }}: {{ one.title }}».{% endfor %}"
    closes: Ответ «да» закроет вопрос, а «нет» перенесёт его в проблемы.
    stopped: "Проходы остановились: последний дневник за {{ value | short_day }}."
  row:
    owner: "Ход: {{ value | party }}"
    said: "{{ who }}: {{ value | whole_quote }}"
    age: "{% if due %}Срок: {{ due | day }}{% elif days %}{{ days | days }}{% else %}С сегодняшнего дня{% endif %}{{ chases | chased }}"
  verb:
    close: Закрыть
    snooze: Отложить
    move: Перенести
    price: Цена и статус
    chase: Напомнить
    confirm: Подтвердить
    reject: Отклонить
    "yes": Да
    "no": Нет
    fix: Исправить
    make: Сделать записью
    release: Открыть клиенту
    note: Добавить заметку
    state: Изменить статус
    undo: Отменить
    run: Обновить сейчас
  did:
    close: "Закрыто: {{ name }}"
    snooze: "Отложено{% if day %} до {{ day | short_day }}{% endif %}: {{ name }}"
    woken: "Больше не отложено: {{ name }}"
    move: "Перенесено{% if day %} на {{ day | short_day }}{% endif %}: {{ name }}"
    price: "Допработа обновлена: {{ name }}"
    confirm: "Подтверждено: {{ name }}"
    reject: "Убрано из дневника: {{ name }}"
    "yes": "Ответ «да»: {{ name }}"
    "no": "Ответ «нет»: {{ name }}"
    fix: "Исправлено: {{ name }}"
    made: Сообщение стало записью.
    release: Ваши слова теперь есть в разборе для клиента.
    note: "Записано: {{ name }}"
    tick: "Сделано: {{ name }}"
    untick: "Снова в плане: {{ name }}"
    undo: Отменено.
    nothing: "Ничего не изменилось: так и было."
    stale: "Ничего не сделано: с момента загрузки страницы это изменилось. Теперь страница обновлена."
    run: Дневник обновлён по всему, что прочитано.
  form:
    stale: "С момента загрузки страницы это изменилось, и пока ничего не сделано. Сейчас так:"
    history: Посмотреть историю
    past: Этот день уже прошёл, так что срок сразу окажется сорван. Если так и нужно, отправьте ещё раз.
    how: Чем закончилось (необязательно)
    outcome: Итог
    met: Сдано или отвечено
    dropped: Отменено
    "on": В какой день (необязательно)
    until: До
    new_date: Новый срок
    wake: Вернуть сейчас
    name: Название
    amount_hint: 90 000 ₽
    release: Что будет сказано об этом в разборе для клиента. Само сообщение останется в студии.
    note: Что сказано или сделано вне чатов
    kinds: Что это
    more: Связи, этап и текст
    closes: Закрывает
    repeats: Повторяет
    thread: "{{ at | short_day }}, {{ who }}: {{ value | quote }}"
    words: Слова, которые цитирует дневник
    why: Заметка (необязательно)
    needs_kind: Выберите, что это или что оно закрывает.
    save: Сохранить
    cancel: Отмена
    reject: Это не запись
    chase: "Текст для чата{% if to %}, адресат: {{ to }}{% endif %}. Сам daybook ничего не отправляет."
    no_chase: "Напоминание составить нельзя: об этом никого не просили в чате, который он может прочитать."
    copy: Скопировать
    copied: Скопировано. Вставьте в чат.
    draft: Поручить текст языковой модели
  keys:
    title: Клавиши
    rows: Следующая и предыдущая строка
    open: Открыть сообщение
    details: Показать подробности
    places: Перейти на страницу
    steps: Назад и вперёд
    search: Поиск
    leave: Закрыть форму
  field:
    "none": нет
    kinds: вид
    project: проект
    item: позиция
    author: автор
    time: время
    due: срок
    to: адресат
    closes: закрывает
    repeats: повторяет
    answers: отвечает на
    files: файл
    text: текст
    summary: кратко
    amount: сумма
    state: статус
    title: тема
    stage: этап
    extras: допработа
    declines: отклоняет
    "on": дата
  stage:
    draft: черновик
    final: финал
  side:
    studio: Студия
    client: Клиент
    vendor: Подрядчик
  person:
    people: Люди
    owes: Ждём от этого человека
    awaits: Этот человек ждёт
    lately: Недавнее
    all: Все сообщения
    away: "Отсутствует до {{ value | short_day }}"
    unknown: Такого человека нет.
  board:
    problems: "{{ count }} {{ count | plural(one='проблема', few='проблемы', other='проблем') }}"
    due: "Срок: {{ day | day }}"
    rounds: "Кругов правок: {{ had }}{% if included is not none %} из {{ included }}{% endif %}"
    unpriced: "Без цены: {{ count }}"
  import:
    name: Импорт
    title: Загрузить выгрузку
    welcome: Начните с выгрузки ваших чатов
    first: "daybook прочитает её и напишет дневник за каждый день в {{ folder }}. Больше никуда ничего не отправляется."
    again: Уже прочитанные сообщения пропускаются, так что выгрузка может пересекаться с прежней.
    choose: Выберите один или несколько файлов
    formats: Из Slack, Teams, Telegram, WhatsApp, Discord или почты, всего до 1 ГБ. Папку сначала упакуйте в zip.
    private: Читать также закрытые каналы и личные сообщения
    options: Даты и часовой пояс для WhatsApp и старых выгрузок Telegram
    dates: 3/4/26 означает
    either: как следует из других дат
    day_first: 3 апреля
    month_first: 4 марта
    zone: Часовой пояс телефона
    sending: Загрузка
    running: Выгрузка читается. Можно уйти с этой страницы и вернуться.
    done: "Прочитано сообщений: {{ messages }}, из них новых: {{ new }}. Новых записей: {{ entries }}"
    left_out: "Закрытые, поэтому не прочитаны: {{ chats | listed }}. Чтобы прочитать их, отметьте флажок ниже и загрузите снова."
    skipped: "Пропущено повреждённых записей: {{ count }}."
    guessed: Проекты, стороны участников и аудитория каждого чата пока только угаданы.
    confirm: Проверить догадки
    to_today: Открыть «Сегодня»
    too_large: "Это больше 1 ГБ. Выгрузите период покороче или без медиафайлов либо используйте «daybook import»: у него ограничения нет."
    no_file: Сначала выберите файл.
    busy: Другой импорт ещё идёт. Повторите, когда он закончится.
    demo: Это демо, свои чаты в него загрузить нельзя. Для них запустите «daybook serve --vault my-studio».
  language:
    en: English
    es: Español
    ru: Русский
  audience:
    internal: Только студия
    client: И клиент
    vendor: И подрядчик
    ignored: Не читать этот чат
  settings:
    title: Настройки
    about: Они хранятся в daybook.yaml вместе с его комментариями. Живые чаты, сводки и языковые модели настраиваются только в этом файле.
    owner: Вы
    timezone: Часовой пояс
    language: Язык
    silence: Через сколько дней молчание — проблема
    approaching: За сколько дней срок считается близким
    chats: Чаты
    chats_hint: В документах для клиента цитируются только чаты, в которых он есть.
    readers: Кто в нём
    mixed: Нет или несколько
    side: Сторона
    role: Роль
    away_from: Отсутствует с
    away_until: Отсутствует по
    rounds: Кругов правок включено
    pasted: "Добавить позиции: вставьте список, по одной в строке"
    scope: О чём договорились, по пункту в строке
    aliases: Другие названия
    remove: Убрать
    remove_project: Это не проект, убрать его
    new_project: Добавить проект по названию
    finish: Сохранить и открыть «Сегодня»
    again: После изменения чатов, людей или позиций сообщения читаются заново. Ваши правки сохраняются.
    saved: "{% if value %}Настройки сохранены, дневники обновлены.{% else %}Настройки остались прежними.{% endif %}"
    stale: Настройки изменились после загрузки страницы, поэтому ничего не сохранено. Обновите страницу.
    proposals: Найдено в чатах
    proposals_hint: Отметьте верное, и оно добавится при сохранении.
    ask_model: Спросить у языковой модели
  ask:
    name: Спросить
    title: Задать вопрос
    question: Ваш вопрос
    example: За что можно выставить счёт?
    by_model: Это написала языковая модель по указанным сообщениям.
