# Every word that daybook writes, in Russian. Model-translated from en.yaml, whose comments explain the parts.
#
# Names of people and items cannot be declined, and their gender is not known, so the phrases keep them in the nominative.
locale: ru_RU

filters:
  days: "{{ value }} {{ value | plural(one='день', few='дня', other='дней') }}"
  times: "{% if value == 1 %}один раз{% elif value == 2 %}дважды{% else %}{{ value }} {{ value | plural(few='раза', other='раз') }}{% endif %}"
  rounds: "{{ value }} {{ value | plural(one='круг', few='круга', other='кругов') }}"
  listed: "{% for part in value %}{% if loop.first %}{% elif loop.last %} и {% else %}, {% endif %}{{ part }}{% endfor %}"
  short_day: |-
    {{ value | date(format='%-d') }} {% if value[5:7] in ['03', '05', '06', '07'] %}{{ value | date(format='%B') }}
    {% else %}{{ value | date(format='%b') }}{% endif %}{% if value[:4] != page.today[:4] %} {{ value[:4] }}{% endif %}
  day: "{{ value | short_day }} ({{ value | date(format='%a') | lower }})"
  long_day: "{{ value | date(format='%-d %B %Y') }} г."
  full_day: "{{ value | long_day }}"
  moment: "{{ value | short_day }}, {{ value | time }}"
  "on": |-
    {% if not page.is_lasting and value[:10] == page.today %}сегодня
    {% elif not page.is_lasting and value[:10] == page.yesterday %}вчера
    {% else %}{{ value | day }}{% endif %}
  quote: "{{ value | excerpt }}{% if is_reworded %} (в пересказе){% endif %}"
  whole_quote: "{{ value | excerpt(whole=true) }}{% if is_reworded %} (в пересказе){% endif %}"
  party: "{% if name %}{{ name }}{% elif side == 'client' %}клиент{% elif side == 'vendor' %}подрядчик{% else %}студия{% endif %}"
  unread: "{% if value %} (чат не прочитан с {{ value | short_day }}){% endif %}"
  chased: "{% if value %}, напоминали {{ value | times }}{% endif %}"
  moved: "{% if moves %}. Исходный срок — {{ first_due | day }}, переносили {{ moves | times }}{% endif %}"
  unanswered: "по версии{% if version %} {{ version }}{% endif %}, показанной {{ value.on | on }}, нет ни правок, ни утверждения"
  sequel: |-
    {% if promised_for %} Обещано на {{ promised_for | day }}.{% endif %}
    {% if last_word %} Ответ от {{ last_word.at | short_day }}: {{ last_word | quote }}{% endif %}
    {% if away %} {{ away.who }} отсутствует по {{ away.until | day }}, напоминать бесполезно.{% endif %}
  since: "С {{ at | short_day }}{% if days > 1 %} ({{ days | days }}){% endif %}"
  steps: |-
    {% for step in value %}{% if not loop.first %} → {% endif %}
      {{ step.date | short_day }}{% if step.is_missed %} (сорван){% endif %}
    {% endfor %}
  all_open: "[списке открытых вопросов]({{ '_all/open.md' | target }})"
  unsure_threads: |-
    {{ value }} {{ value | plural(one='неясный вопрос', few='неясных вопроса', other='неясных вопросов') }} для `daybook review`
  totals: |-
    {% for total in value %}{% if not loop.first %}, {% endif %}
      {{ total.state | say(under='extra_state') }} — {{ total.count }}
      {% if total.sums and total.unpriced %} ({{ total.sums | amounts }} и {{ total.unpriced }} без цены)
      {% elif total.sums %} ({{ total.sums | amounts }})
      {% elif total.state in ['quoted', 'approved'] %} (цена не названа){% endif %}
    {% endfor %}
  the: "{{ value }}"
  subject: |-
    {% if item %}{{ item }}{% if said.stage == 'draft' %} ({% if said.title and said.title | lower != item | lower %}{{ said.title }}{% else %}промежуточный этап{% endif %})
    {% elif said.is_more_work %} ({{ said | excerpt }}){% endif %}
    {% elif said.title %}{{ said.title }}{% else %}{{ said | quote }}{% endif %}
  amount: |-
    {% if unit in ['days', 'hours'] %}{{ cents | count }}{% else %}{{ cents | number }}{% endif %}
    {% if unit == 'days' %} дн.{% elif unit == 'hours' %} ч{% elif unit %} {{ unit }}{% endif %}
  age: "{% if value %}уже {{ value | days }}{% else %}с сегодняшнего дня{% endif %}"

citation: "{% if is_hand %}вручную, {{ at | short_day }}{% elif minute %}звонок {{ at | short_day }}, мин. {{ minute }}{% else %}{{ at | short_day }} {{ at | time }}{% endif %}"

mark:
  in_part: частично
  unsure: " (под вопросом)"
  reworded: " (в пересказе)"
  also: " (также {{ value | listed }})"

kind:
  request: запрос
  commitment: обещание
  deadline: срок
  delivery: сдача
  approval: утверждение
  revision: правки
  blocker: блокер
  unblocked: блокер снят
  decision: решение
  scope: допработа
  answer: ответ
  closed: закрытие
  note: заметка
  remark: реплика

thread_state:
  missed: просрочено
  blocked: работа стоит
  due: срок сегодня
  approaching: скоро срок
  silent: без ответа
  waiting: ждём
  lapsed: устарело
  closed: закрыто
  settled: решено

item_state:
  in progress: в работе
  in review: на согласовании
  changes asked: получены правки
  approved: утверждено
  delivered: сдано
  dropped: отменено

unshown:
  signed_off: принято, но не клиентом
  delivered: сдано, но не клиенту
  owed: ещё не показано
  idle: отдельно не показано

item_type:
  video: видео
  model: модель
  image: изображение
  document: документ
  other: другое

extra_state:
  asked: запрошено
  quoted: оценено
  approved: согласовано
  declined: отклонено
  absorbed: за наш счёт
  billable: к оплате
  invoiced: счёт выставлен
  paid: оплачено

column:
  Amount: Сумма
  Asked: Запрошено
  Ball: Чей ход
  Briefed: Бриф
  Chases: Напоминаний
  Chat: Чат
  Client rounds: Круги правок клиента
  Date: Дата
  Dates: Сроки
  Days: Дней
  Due: Срок
  Extra: Допработа
  Files: Файлы
  First entry: Первая запись
  History: История
  Item: Позиция
  Kind: Вид
  Last news: Последнее событие
  Longest wait: Самое долгое ожидание
  Next due: Ближайший срок
  Owner: Ответственный
  Project: Проект
  Raised by: Инициатор
  Rounds: Круги правок
  Since: Дата статуса
  Something was asked for: Ждали ответа
  Source: Источник
  State: Статус
  Type: Тип
  Until: До
  Version: Версия
  Waiting on: Кого ждали
  Waiting on them: Ждём от них
  Waiting on us: Ждут от нас
  What: Что
  Who: Кто
  Work stopped: Работа остановлена
  Work was stopped: Работа стояла
  Title: Название
  Unit: Единица

typed:
  open: открыто, открыт, открыть, просрочено, ждём, ждем, работа стоит, не готово, не сделано
  done: готово, готов, готова, сделано, сдано, выполнено, закрыто, закрыт, решено, получено, отправлено, отвечено
  approved: утверждено, согласовано, одобрено, принято, подписано
  changes: правки, есть правки, получены правки, на доработку, возвращено
  dropped: отменено, отменён, отменен, отмена, снято, отозвано
  snoozed: отложено до, отложить до, отложено
  plans: к, до, если, когда
  date_fillers: в, во, на, к, до, г, года
  day:
    today: сегодня
    tomorrow: завтра
    yesterday: вчера
    day after tomorrow: послезавтра
    next: следующий, следующую, следующее, следующего, следующей
    next week: следующей неделе, следующей недели
    in: через
    days: дня, дней
    morning: утром, утра
    monday: понедельник, понедельника, понедельнику
    tuesday: вторник, вторника, вторнику
    wednesday: среда, среду, среды, среде
    thursday: четверг, четверга, четвергу
    friday: пятница, пятницу, пятницы, пятнице
    saturday: суббота, субботу, субботы, субботе
    sunday: воскресенье, воскресенья, воскресенью
  days: день, дня, дней, дн., дн
  hours: час, часа, часов, ч
  extra:
    quoted: оценена
    approved: согласована, утверждено, утверждена
    declined: отклонена, отказ
    absorbed: за наш счет, бесплатно
    invoiced: счет выставлен, выставлено
    paid: оплачена

label:
  missed: Срок сорван
  sent_back: На доработке
  at_risk: Под угрозой
  due_today: Срок сегодня
  blocked: Блокер
  waiting: Ждём
  extra: Допработа
  overdue: Просрочено
  rounds: Круги правок
  not_known: Нет данных
  quiet: Тишина
  promised: Обещано
  lapsed: Устарело
  new: Новое
  question: Вопрос

fact:
  missed: |-
    {{ deadline | subject }} — срок был {{ deadline.due | on }}
    {% if deadline.days_late > 1 %}, {{ deadline.days_late | days }} назад{% endif %}
    {% if shown %}, финальная сдача не зафиксирована; {{ shown | unanswered }}{% else %}, сдача не зафиксирована{% endif %}
    {{ deadline | caveats }}
  not_known: "{{ deadline | subject }} — срок был {{ deadline.due | on }}{{ deadline | caveats }}"
  at_risk: |-
    {{ deadline | subject }} — срок {{ deadline.due | on }}
    {% if cause == 'blocked' %}, а работа стоит
    {% elif cause == 'needs' %}, а нужное для работы ещё не пришло
    {% else %}, а обещано на более поздний день{% endif %}
    {{ deadline | caveats }}
  due_today: |-
    {{ deadline | subject }} — срок {{ deadline.due | on }}, а
    {% if progress.kind == 'approved' %} после утверждения {{ progress.on | on }} ничего не отправлено
    {% elif progress.kind == 'shown' %} {{ progress | unanswered }}
    {% elif progress.kind == 'notes_given' %} после правок от {{ progress.on | short_day }} новая версия не показана
    {% else %} ещё ничего не показано{% endif %}
    {{ deadline | caveats }}
  sent_back: |-
    {{ deadline | subject }} — срок {% if deadline.days_late > 0 %}был {% endif %}{{ deadline.due | on }}
    ; версия, показанная {{ shown_on | on }}, вернулась с правками, и новая версия с тех пор не показана
    {{ notes.unread_since | unread }}{{ deadline | moved }}
  client_wrote: "{{ said.who }}, {{ said.at | on }}: {{ said | whole_quote }}"
  stood_still: "Работа стояла с {{ said.at | moment }} до {{ until | moment }}: {{ said | quote }}"
  blocked: |-
    {% if owner and said.title %}
    {{ owner | party }} — ждём {{ said.title }} {{ days | age }}{{ chases | chased }}{{ said.unread_since | unread }}
    . {{ item or said.who }} — работа
    {% if said.days %} стоит {{ said.days | days }}{% else %} остановлена {{ said.at | on }}{% endif %}.{{ sequel | sequel }}
    {% else %}
    {{ item or said.who }} — работа
    {% if said.days %} стоит {{ said.days | days }}{% else %} встала {{ said.at | on }}{% endif %}
    {% if owner %}, ждём: {{ owner | party }}{% endif %}
    {% if asked_on %}; запросили {{ asked_on | short_day }}{% endif %}
    {{ chases | chased }}{{ said.unread_since | unread }}: {{ said | quote }}{{ sequel | sequel }}
    {% endif %}
  asked: |-
    {% if owner and said.title %}
    {{ owner | party }} — ждём {{ said | wanted }} {{ said.days | age }}{{ chases | chased }}
    {% if due %}, срок {{ due | day }}{% endif %}{{ said.unread_since | unread }}.{{ sequel | sequel }}
    {% else %}
    {% if owner and has_reply and said.days %}{{ owner | party }} — вопрос открыт уже {{ said.days | days }}
    {% elif owner and said.days %}{{ owner | party }} не отвечает {{ said.days | days }}
    {% elif owner %}{{ owner | party }} — запрос отправлен {{ said.at | on }}
    {% elif has_reply %}{{ said.who }} ждёт уже {{ said.days | days }}
    {% else %}{{ said.who }} ждёт ответа {{ said.days | days }}, никто не откликнулся{% endif %}
    {{ chases | chased }}{% if due %}, нужно {{ 'было ' if due < page.today else '' }}к {{ due | short_day }}{% endif %}{% if item %} ({{ item }}){% endif %}
    {{ said.unread_since | unread }}: {{ said | quote }}{{ sequel | sequel }}
    {% endif %}
  promised: |-
    {% if said.title %}
    {{ said.who }} — {{ said | wanted }}: обещано {% if due %}к {{ due | day }}{% else %}{{ said.at | on }}{% endif %}
    {% if is_broken %}, сдача не зафиксирована{% endif %}{{ said.unread_since | unread }}
    {% else %}
    {{ said.who }} — обещано {% if due %}к {{ due | day }}{% else %}{{ said.at | on }}{% endif %}
    {% if is_broken %}, сдача не зафиксирована{% endif %}{{ said.unread_since | unread }}: {{ said | quote }}
    {% endif %}
  owed: |-
    {% if owner and said.title %}
    {{ owner | party }} — {{ said | wanted }}
    : {% if is_stop %}сообщено{% elif is_asked %}запрошено{% else %}обещано{% endif %} {{ said.at | short_day }} ({{ said.days | days }})
    {% if due %}, срок {{ due | day }}{% endif %}{% if promised_for %}, обещано к {{ promised_for | short_day }}{% endif %}
    {% else %}
    {% if owner %}{{ owner | party }}{% else %}открытый вопрос{% endif %}{% if item %}, {{ item }}{% endif %} —
    {% if is_stop %} сообщено{% elif is_asked %} запрошено{% else %} обещано{% endif %} {{ said.at | short_day }} ({{ said.days | days }})
    {% if due %}, срок {{ due | day }}{% endif %}{% if promised_for %}, обещано к {{ promised_for | short_day }}{% endif %}: {{ said | quote }}
    {% endif %}
  in_review: |-
    {{ work | work }} на согласовании ({{ client | party }})
    {% if days %} уже {{ days | days }}{% else %} с сегодняшнего дня{% endif %}
    {{ work.said.unread_since | unread }}.{{ sequel | sequel }}
  extra: |-
    {% if said.title %}{{ said.title }}: {% endif %}
    {% if state == 'quoted' %}оценена{% if amount %} в {{ amount | amount }}{% endif %}
      {% if days %}, ответа нет {{ days | days }}{% else %} сегодня, ответа пока нет{% endif %}
    {% else %}запрошена {{ said.days | days }} назад, нет ни оценки, ни решения{% endif %}
    {{ said.unread_since | unread }}{% if not said.title %}: {{ said | quote }}{% endif %}
  rounds: "{{ item }} — уже {{ had | rounds }} правок от клиента, включено {{ included }}"
  quiet: "сообщений нет {{ days | days }}, последнее было [{{ since | day }}]({{ (since ~ '.md') | target }})"
  lapsed: "{{ days | days }} без движения, поэтому снято со списка: {{ said | quote }}"
  evidence: "{{ said.who }}, {{ said.at | short_day }}: {{ said | quote }}"
  may_have_ended: "{% if is_deadline %}{{ value | subject }} — сдано?{% else %}{{ said | wanted }} — вопрос закрыт?{% endif %} {{ by.who }}, {{ by.at | on }}: {{ by | quote }}"
  may_be_open: |-
    {% if is_deadline %}{{ value | subject }} — сдано?{% if due %} Срок был {{ due | day }}.{% endif %}
    {% else %}
    {% if is_blocker %}{% if item %}{{ item }} — {% endif %}работа возобновилась?
    {% elif said.title %}{{ said | wanted }} — получено?
    {% elif is_promise %}это сделано?
    {% else %}ответ получен?{% endif %} {{ said.who }}, {{ said.at | on }}: {{ said | quote }}
    {% endif %}
  may_be_in_review: "{{ work | work }} — ответ получен? Показано {{ work.said.at | on }}, ждём: {{ client | party }}"
  may_cost: "{{ said | wanted }} — цена {{ total | amount }}, как в итоге {{ by.files | join(sep=', ') }}? Если да, впишите её как сумму."
  may_have_moved: "{{ deadline | subject }} — срок перенесён с {{ deadline.due | short_day }} на {{ to | day }}? {{ by.who }}, {{ by.at | on }}: {{ by | quote }}"

task:
  missed: "{{ 'получить' if deadline.vendor else 'сдать' }} {{ deadline | subject }} или согласовать новую дату; срок был {{ deadline.due | day }}"
  check_delivery: "{{ deadline | subject }} — проверить, была ли сдача {{ deadline.due | day }}"
  overdue: "{{ 'получить' if deadline.vendor else 'сдать' }} {{ deadline | subject }} или согласовать новую дату; срок {{ deadline.due | day }}"
  due: "{{ 'получить' if deadline.vendor else 'сдать' }} {{ deadline | subject }}, срок {{ deadline.due | on }}"
  keep_promise: "{% if is_own %}выполнить{% else %}проверить{% endif %} обещанное к {{ due | short_day }}{% if not is_own %} ({{ said.who }}){% endif %}: {{ said | wanted }}"
  unblock: "{{ item or who }} — снять блокер{% if owner %}; ждём: {{ owner | party }}{% endif %}{% if wait.said.title %}; не хватает: {{ wait.said.title }}{% endif %}{{ wait | waited }}"
  answer: "{{ wait.said.who }} ждёт ответа — ответить{% if wait.said.title %}: {{ wait.said | wanted }}{% endif %}{{ wait | waited }}"
  chase: |-
    {% if owner %}напомнить о запросе ({{ owner | party }}){% else %}{{ wait.said.who }} ждёт — найти, кто ответит{% endif %}
    {% if wait.said.title %}: {{ wait.said | wanted }}{% endif %}{{ wait | waited }}
  show_again: "показать {{ item }} заново: вернули с правками"
  get_review: "{{ client | party }} — запросить правки или утверждение по {{ work | work }} ({{ days | days }})"
  quote_extra: "оценить допработу или отказаться от неё: {% if said.title %}{{ said.title }}{% else %}{{ said | quote }}{% endif %}"
  settle_extra: "получить ответ по оценённой допработе: {% if said.title %}{{ said.title }}{% else %}{{ said | quote }}{% endif %}"

project_state:
  not_read: "не прочитано с {{ since | short_day }}"
  not_understood: "неизвестно: не понято сообщений — {{ count }}"
  late: 🔴 опаздываем
  at_risk: 🟠 под угрозой
  blocked: 🟠 работа стоит
  quiet: "тишина {{ days | days }}"
  needs_attention: 🟡 требует внимания
  nothing_open: всё закрыто
  on_track: 🟢 по плану

status:
  no_project: Без проекта
  next_due: "{{ due | day }}{% if item %}: {{ item }}{% endif %}"
  waits: |-
    {{ count }}{% if not days %}, с сегодняшнего дня{% else %}
      {% if count == 1 %}, уже{% else %}; самый давний —{% endif %} {{ days | days }}{% if owner %} ({{ owner | party }}){% endif %}
    {% endif %}

notice:
  not_read: |-
    **Не прочитано с {{ since | moment }}:**
    {% if chats | length > 4 %} {{ chats | length }} {{ chats | length | plural(one='чат', few='чата', other='чатов') }}
    {% else %} {{ chats | listed }}{% endif %}
    {% if cause.kind == 'language' %}; встроенный разборщик понимает только английский, поэтому ставьте теги или подключите языковую модель.
    {% elif cause.kind == 'awaits_pass' %}; следующий проход всё дочитает.
    {% elif cause.kind == 'old_export' %}; импортируйте более свежую выгрузку.
    {% else %}; {{ cause.trouble }}.{% endif %}
  not_understood: |-
    **Не понято недавних сообщений: {{ count }}** ({% if chats | length > 4 %}чатов: {{ chats | length }}{% else %}{{ chats | listed }}{% endif %})
    ; встроенный разборщик понимает только английский, поэтому ставьте теги или подключите языковую модель.
  outage: |-
    **{% if until %}Не прочитано с {{ from | moment }} до {{ until | moment }}
    {% elif from %}Не прочитано с {{ from | moment }}{% else %}Ещё не прочитано{% endif %}:** {{ trouble }}.
  passes_stopped: "**Проходы остановились:** последний дневник — за {{ last | day }}; запустите `daybook run update`."
  passes_resumed: "**Проходов не было** после {{ after | day }}; пропущенные дни восстановлены сегодня."
  unaccepted: "**Новые настройки не применены:** они пришли через git; запустите `daybook accept` там, где идут проходы."

journal:
  title: "{{ value | date(format='%A') }}, {{ value | long_day }}"
  plan: План на сегодня
  happened: Что произошло
  status: Статус
  problems: Проблемы
  tomorrow: На завтра
  messages: "{{ value }} {{ value | plural(one='сообщение', few='сообщения', other='сообщений') }}"
  by_hand: Вручную
  no_tasks: Сроков нет, и напоминать никому не нужно.
  no_messages: За этот день не прочитано ни одного сообщения.
  nothing_open: Открытых вопросов нет.
  no_problems: Не замечено.
  before_evening: Заполнится на вечернем проходе.
  more_tasks: "И ещё {{ value }} в {{ value | all_open }}."
  rest: "{% if has_lines %}Кроме того{% else %}Явных нет{% endif %}: {{ parts | listed }}."
  more_problems: "ещё {{ value }} в {{ value | all_open }}"
  more_lapsed: "устарело ещё {{ value }}"
  unread: |-
    {{ unread }} {{ unread | plural(one='открытый вопрос', few='открытых вопроса', other='открытых вопросов') }} в чатах
    , не прочитанных с {{ unread_since | day }}
  unsure: "{{ unsure | unsure_threads }}"
  questions: Вопросы к вам

state:
  snoozed: "отложено до {{ until | short_day }}"
  not_read: "не прочитано с {{ since | short_day }}"
  unsure: под вопросом
  thread: |-
    {% if state == 'missed' %}🔴 {% elif state in ['blocked', 'due'] %}🟠 {% endif %}{{ state | say(under='thread_state') }}
  deadline: "{% if state.kind == 'later' and is_next %}🔵 следующий{% else %}{{ state | say(under='deadline_state') }}{% endif %}"
  in_review: "🟡 на согласовании{{ unread_since | unread }}"
  approved: "{% if not by %}✅ утверждено{% elif by == 'client' %}✅ утверждено клиентом{% else %}принято, но не клиентом{% endif %}"
  extra: "{{ state | say(under='extra_state') }}"
  item: "{% if unshown %}{{ unshown | say(under='unshown') }}{% else %}{% if is_interim %}пока {% endif %}{{ state | say(under='item_state') }}{% endif %}{% if is_blocked %}, есть блокер{% endif %}"
  no_news: новостей нет

deadline_state:
  unsure: под вопросом
  missed: "🔴 просрочен на {{ days | days }}{{ unread_since | unread }}"
  due_today: 🟠 сегодня
  approaching: 🟡 скоро
  not_read: "не прочитано с {{ since | short_day }}"
  later: позже
  lapsed: устарел
  sent_back: 🟠 показали, вернули с правками
  met_late: "✅ сдано с опозданием на {{ days | days }}"
  met: ✅ сдано
  dropped: отменён
  done: ✅ сдано, дата неизвестна

tracker:
  title: "{% if project %}{{ project }}: {{ name }}{% else %}{{ name | capital }}{% endif %}"
  name:
    overview: обзор
    open: открытые вопросы
    deadlines: сроки
    approvals: утверждения
    videos: видео
    models: модели
    out-of-scope: допработы
  what: "{{ value | excerpt(whole=true) }}"
  what_in_short: "{{ value | excerpt }}"
  client_rounds: "{{ had }}{% if included is not none %} из {{ included }}{% if had > included %} ⚠{% endif %}{% endif %}"
  totals: "**Итого:** {{ value | totals }}."
  empty:
    entries: Таких записей пока нет.
    threads: Открытых вопросов нет.
    deadlines: Сроки не назначены.
    approvals: Ничего не утверждено и не ждёт согласования.
    extras: Работ сверх договорённого не замечено.
    items: "В daybook.yaml нет позиций{% if value %} типа «{{ value | say(under='item_type') }}»{% endif %}."
    billing: Выставлять счета пока не за что.
  round: "{{ item }}, круг правок {{ round }}"

overview:
  summary: Сводка
  client: "**Клиент:** {{ value }}"
  agreed: |-
    **Договорились:** {{ scope | join(sep='; ') }}
    {% if rounds is not none %}{% if scope %}; {% endif %}в цене {{ rounds | rounds }} правок{% endif %}
  trackers: Таблицы
  context: Контекст
  context_hint: "Напишите здесь, зачем нужен проект и что стоит знать новичку."
  team: Команда
  team_hint: "Напишите здесь, кто за что отвечает у нас и у клиента."
  manner: Как общаться с этим клиентом
  manner_hint: "Напишите здесь, кто принимает решения, как сообщать плохие новости и чего избегать."
  problems: Проблемы
  items: Позиции
  no_items: В daybook.yaml у этого проекта нет позиций.
  open: Открытые вопросы

news:
  said: |-
    {{ home }}: {% if said.item %}{{ said.item }}, {% endif %}{% if not said.is_reworded %}{{ said.who }}, {% endif %}
    {{ said.at | on }}: {{ said | quote }}
  coming: "{{ deadline.due | day }}: {{ home }}: {{ deadline | subject }}"
  moved: "{{ home }}: {{ item }} {{ from | short_day }}{% if was_missed %} (сорван){% endif %} → {{ to | day }}"

digest:
  title: |-
    {% if studio %}{{ studio | capital }} · {% endif %}{% if person %}{{ person }} · {% endif %}{{ page.today | day }}
    {% if read_to %} · чаты прочитаны до {% if read_to[:10] != page.today %}{{ read_to | short_day }}, {% endif %}
      {{ read_to | time }}
    {% endif %} · для студии
  act_first: В первую очередь
  waiting: Ждём
  money: Деньги
  to_do: Сделать
  for_day: "На {{ value | day }}"
  since_last: С прошлой сводки
  lately: Недавно
  coming: Ближайшие сроки
  also: Кроме того
  part: "{{ heading | safe }} ({{ some }} из {{ all }})"
  footnote: |-
    {% if is_calm %}В прочитанном проблем не замечено.{% if unsure %} {% endif %}{% endif %}
    {% if unsure %}{{ unsure | unsure_threads }}.{% endif %}

alert:
  title: "{% if value %}{{ value }} · {% endif %}Срочно · для студии"
  more: "ещё {{ value }}, их покажет `daybook open`"

handoff:
  title: "{% if project %}{{ project }}: передача{% else %}Передача{% endif %} дел на {{ day | full_day }}"
  to_do: Сделать
  problems: Проблемы
  coming: Сроки на ближайшую неделю
  settled: Недавно решили
  away: Отсутствуют
  person_away: "{{ who }}, по {{ until | day }}"

week:
  title: "Неделя с {{ value | full_day }}"
  status: Статус
  delivered: Сдано
  approved: Утверждено
  decided: Решено
  moved: Перенесённые сроки
  extras: Новые допработы
  problems: Проблемы на конец недели
  coming: Ближайшие сроки

update:
  title: "{{ value }}: статус на {{ page.today | full_day }}"
  draft: "**Черновик.** Клиенту не отправлен."
  read_to: "Учтена наша переписка по {{ value | day }}."
  nothing: Пока сообщить нечего.
  heading:
    delivered: Сдано
    approved: Утверждено
    needed: Что нам нужно от вас
    next: Что дальше
  delivered: |-
    {{ said.at | day }}: {% if not said.files %}{{ said | about }}
    {% elif said.item %}{{ said.item }} ({{ said.files | join(sep=', ') }})
    {% else %}{{ said.files | join(sep=', ') }}{% endif %}
    {% if said.stage == 'draft' %} (черновик){% endif %}{% if is_sent_back %}; дорабатываем по вашим правкам{% endif %}
  approved: "{{ said.at | day }}, {{ said.who }}: {{ said | thing }}{% if said.stage == 'draft' %} (промежуточно){% endif %}"
  asked: "{{ said | since }}{% if owner %}, {{ owner | party }}{% endif %}{% if due %}, нужно к {{ due | day }}{% endif %}: {{ said | wanted }}"
  in_review: "{{ work.said | since }}: правки или утверждение по {{ work | work }}"
  quoted: "{{ quote | since }}: ответ по нашей смете{% if amount %} на {{ amount | amount }}{% endif %} — {{ said | wanted }}"
  next: |-
    {% if is_past %}Срок был {{ due | day }}{% elif due %}{{ due | day }}{% else %}Пока без даты{% endif %}
    : {% if owed == 'deadline' %}{{ value | subject }}
    {% else %}{% if owed == 'answer' and not said.title %}наш ответ на {% endif %}{{ said | wanted }}{% endif %}
  late: |-
    **{{ value | subject | capital }} — опоздание {{ days | days }}.** Срок был {{ due | day }}.
    {% if promised_for %} Обещано к {{ promised_for | day }}.{% endif %}
    {% for wait in waits %}{% if loop.first %} Для этого нам нужно от вас:{% endif %} {% if wait.kind == 'in_review' %}правки или утверждение по {{ wait.work | work }}, с {{ wait.work.said.at | short_day }}
    {% else %}{% if wait.said.title %}{{ wait.said.title }}{% else %}{{ wait.said | quote }}{% endif %}, с {{ wait.said.at | short_day }}{% endif %}
    {% if not loop.last %};{% endif %}{% endfor %}
  show_again: "Пока без даты: новая версия {{ item }} по вашим правкам от {{ notes_on | short_day }}"

review:
  title: "{{ project }}{% if item %}, {{ item }}{% endif %}: {% if client %}отчёт{% else %}разбор{% endif %}"
  stamp: |-
    {% if client %}**Получатель: {{ client | party }}.**{% else %}**Для студии.**{% endif %} С {{ from | long_day }} по {{ to | long_day }}
    {% if client %}, по нашим общим чатам. У каждой строки указано сообщение.
    {% else %} Здесь есть цитаты из внутренних чатов, поэтому этот разбор не для клиента. Каждая строка ссылается на сообщение.{% endif %}
  heading:
    summary: Коротко
    timeline: Ход работ
    extras: Работы сверх договорённого
    items: Позиции
    moves: Почему сдвигались сроки
    blockers: Блокеры
    waiting: Дни ожидания
    owed: Ещё не закрыто
    released: Дополнение от студии
    chronology: Хронология
  empty:
    seen: Не записано.
    items: Ни в одной записи не названа позиция.
    moves: Ни один срок, названный в этих чатах, не переносился.
    waiting: Ожиданий дольше дня не было.
    owed: Открытых просьб и обещаний нет.
    chronology: За этот период записей нет.
  summary:
    late: Задержки и переносы
    extras: Допработы
    rounds: Круги правок
    owed: Ещё не закрыто
    overdue: см. сроки того, что ещё не получено
    none:
      late: ни один срок из названных в этих чатах
      owed: открытых просьб и обещаний нет
    more: "И ещё {{ value }} — см. ниже"
  waiting_note: День засчитывается стороне один раз, независимо от числа открытых вопросов. Принятое в работу задание ожиданием не считается. Простой, в котором никто не назван, не засчитывается никому.
  slipped: |-
    {{ value | subject }} —
    {% if met_on and not moves %} сдано {{ met_on | on }}, на {{ slip | days }} позже срока
    {% elif met_on %} сдано {{ met_on | on }}, на {{ slip | days }} позже первого срока ({{ first_due | short_day }})
    {% elif overdue > 0 %} срок был {{ due | day }}, опоздание {{ overdue | days }}, {% if was_shown %}финальная {% endif %}сдача не зафиксирована{{ unread_since | unread }}
      {% if moves %}; это на {{ slip | days }} позже первого срока ({{ first_due | short_day }}){% endif %}
    {% else %} теперь срок {{ due | day }}, на {{ slip | days }} позже первого ({{ first_due | short_day }}){% endif %}
    {% if moves %}. Срок переносили {{ moves | times }}{% endif %}
    {% if misses %}; {% if misses | length == 1 %}сорван срок{% else %}сорваны сроки{% endif %} {{ [day | short_day for day in misses] | listed }}{% endif %}
    {% if client_days %}. Ожидание клиента заняло как минимум {{ client_days | days }}{% endif %}
  moved: |-
    **{{ value | subject }}, {{ from | short_day }} → {{ to | short_day }}.** Перенос{% if by.is_typed and not by.is_reworded %} записан{% elif was_asked %} согласован{% endif %} {{ by.at | on }}
    {% if was_missed %}, уже после срыва{% endif %}, {{ by.who }}{% if by.text %}: {{ by | quote }}{% endif %}
  undated: "{{ value | subject }} — срок был {{ due | day }}, день сдачи неизвестен"
  unseen: "{{ value | subject }} — срок был {{ due | day }}, сдачи не видно{{ unread_since | unread }}"
  asked_for: "В ответ на просьбу ({{ said.who }}): {{ said | whole_quote }}"
  rounds_since: "{{ rounds | rounds }} правок от клиента с {{ since | short_day }}"
  open_then: |-
    {% if is_blocker %}Работа остановлена{% if not is_exact %} не позднее{% endif %}{% else %}Запрос от{% endif %} {{ said.at | short_day }}{% if item %} ({{ item }}){% endif %}
    {% if owner %}, ждали: {{ owner | party }}{% endif %}{% if asked_on %}, запросили {{ asked_on | short_day }}{% endif %}
    {% if ended_on %}{{ chases | chased }}, вопрос закрыт {{ ended_on | short_day }}{% elif has_ended %}, снят{% else %}, на тот момент вопрос открыт{% endif %}
    : {{ said | quote }}
  other_waits: "И ещё {{ count }} {{ count | plural(one='открытый вопрос', few='открытых вопроса', other='открытых вопросов') }} на тот момент"
  cell:
    extra_state: |-
      {% if state == 'asked' %}{{ open_days | days }} без сметы и решения
      {% else %}{{ state | say(under='extra_state') }}{% if is_in_part %} ({{ 'in_part' | say(under='mark') }}){% endif %} {{ since | short_day }}
      {% if open_days %}, без решения {{ open_days | days }}{% endif %}{% endif %}
      {% if decided and decided.text %}: {{ decided | whole_quote }}{% endif %}
    not_known: неизвестно
    further: "{{ value | steps }} (дальнейшая работа)"
    client_rounds: "{% if may_have_more_rounds %}минимум {% endif %}{{ client_rounds | length }}{% if rounds_included is not none %} из {{ rounds_included }}{% endif %}"
    blocker: "{% if item %}{{ item }}: {% endif %}{{ said | whole_quote }}"
    asked: "{% if asked_on %}{{ asked_on | short_day }}{{ chases | chased }}{% endif %}"
    stopped: "{{ said.at | short_day }} {{ said.at | time }}"
    stopped_by: "не позднее {{ said.at | short_day }} {{ said.at | time }}"
    stopped_at_least: "{% if value %}не менее {{ value }} дн.{% else %}не записано{% endif %}"
    until: |-
      {% if ended_at and not days %}{{ ended_at | time }} того же дня
      {% elif ended_on %}{{ ended_on | short_day }} ({{ days | days }})
      {% elif has_ended %}снят
      {% elif has_lapsed %}дата снятия неизвестна
      {% else %}**не снят** ({{ days | days }}){{ said.unread_since | unread }}{% endif %}
    due: "срок {{ value | short_day }}"
    waits_on: "адресат — {{ value | party }}"
    extra: "{% if said.title %}{{ said.title | capital }}: {% endif %}{{ said | whole_quote }}"
  timeline:
    about: Сдачи, правки, блокеры и сроки каждой позиции на шкале времени. Те же данные есть в таблицах.
    no_item: Без позиции
    said: "{{ at | date(format='%-d %b') }} {{ at | time }}, {% if is_typed %}записано вручную{% else %}{{ who }}{% endif %}: {{ text }}"
    due_on: "Срок {{ value | date(format='%-d %b %Y') }}"
    week: "{{ value | date(format='%-d %b') }}"
    month: "{{ value | date(format='%m.%Y') }}"
    stopped: простой
    due: срок
    missed: сорван
    moved: перенос

calendar:
  name: "{{ value or 'Студия' }}: сроки"
  state:
    due: срок
    sent_back: вернули
    met: сдано
    missed: сорван
    dropped: отменён
    done: закрыто
