
prose:
  greeting: Здравствуйте!
  closing: "Подробности ниже. С уважением{% if value %}, {{ value }}{% else %}.{% endif %}"
  kept: "Эти фразы написала языковая модель; каждая сверена с источниками. Чтобы обойтись без фразы, удалите её строку."
  dropped: "отброшено фраз языковой модели: {{ count }}; причина: {{ faults | listed }}"
  fault:
    citation: источник не указан или неизвестен
    length: длина
    date: даты нет в источниках
    sum: суммы нет в источниках
    number: числа нет в источниках
    name: имени нет в источниках
    quotation: цитаты нет в источниках
    address: адреса нет в источниках
  month: "{{ value | date(format='%b %B %OB') }}"
  weekday: "{{ value | date(format='%a %A') }}"
  numbers: >-
    один два три четыре пять шесть семь восемь девять десять одиннадцать двенадцать
    one two three four five six seven eight nine ten eleven twelve
  magnitudes: сто тысяча тысячи тысяч тысячу миллион миллиона миллионов
  openers: >-
    без вам ваш во все вы да дальше для до если ещё ждём за затем из клиент когда кроме мы на нам не нет никто но однако от по
    подскажите пожалуйста пока после при работа сегодня сейчас срок также теперь это

chase:
  greeting: "{% if name %}{{ name }}, здравствуйте!{% else %}Здравствуйте!{% endif %}"
  asked: |-
    Мы всё ещё ждём то, о чём просили {{ said.at | on }}: {{ said | wanted }}{% if said.title %}.{% endif %}
    {% if due %} Срок: {{ due | day }}.{% endif %} Подскажите, пожалуйста, когда это ждать?
  promised: |-
    Возвращаемся к тому, о чём вы писали {{ said.at | on }}: {{ said | wanted }}{% if said.title %}.{% endif %}
    {% if due %} У нас записан срок: {{ due | day }}.{% endif %} Подскажите, пожалуйста, как с этим дела?
  due: "У нас записан срок {{ due | day }}: {{ said | wanted }}. Подскажите, пожалуйста, как с этим дела?"
  review: |-
    Удалось ли посмотреть то, что мы отправили {{ said.at | on }}{% if said.item %} ({{ said.item }}){% elif said.files %} ({{ said.files | listed }}){% endif %}
    ? С вашими правками или согласованием мы сможем двигаться дальше.
  quote: "Берём ли в работу дополнительную задачу, которую мы оценили {{ said.at | on }}: {{ said | wanted }}?"

ask:
  not_known: В записях об этом ничего нет.
  partly: Об остальном в записях ничего нет.
  unchecked: "Сам ответ сверить с записями не удалось. Подтвердилось вот что:"
  best: "По одному учёту на это не ответить. Вот ближайшие сообщения:"
  more: "И ещё {{ value }}."
  from_settings: "{{ value }} (по daybook.yaml)."
  said: "{{ who }}, {{ at | day }}: {{ value | whole_quote }}"
  briefed: "{{ item }}: первое упоминание {{ at | on }}, {{ who }}: {{ value | quote }}"
  approval: |-
    {% if said.item %}{{ said.item }}: {% endif %}{% if is_unsure %}возможно, {% endif %}
    {% if side == 'client' %}согласовано клиентом{% else %}принято, но не клиентом{% endif %}
    {% if said.stage == 'draft' %} (черновик){% endif %} {{ said.at | on }}, {{ said.who }}: {{ said | quote }}
    {% if notes_on %} Позже были правки, {{ notes_on | on }}.{% endif %}
  delivery: |-
    {% if said.item %}{{ said.item }}: {% endif %}{% if is_unsure %}возможно, {% endif %}отправлено
    {% if said.stage == 'draft' %} (черновик){% endif %} {{ said.at | on }}, {{ said.who }}: {{ said | quote }}
  item: |-
    {{ item }}: {{ state | say(under='state') }}{% if version %}, версия {{ version }}{% endif %}{% if due %}, срок {{ due | day }}{% endif %}
    {% if client_rounds %}, {{ client_rounds | rounds }} правок клиента{% endif %}{% if owner %}; чей ход: {{ owner | party }}{% endif %}.
  deadline: |-
    {% if item %}{{ item }}{% if said.stage == 'draft' %} (промежуточный срок){% endif %}{% else %}{{ said | wanted }}{% endif %}
    , срок {{ due | day }}: {% if state.state.kind == 'missed' %}🔴 сорван, сдачи не видно{{ said.unread_since | unread }}
    {% else %}{{ state | say(under='state') }}{% endif %}{% if history | length > 1 %} ({{ history | steps }}){% endif %}.
  extra: |-
    {% if project %}{{ project }}: {% endif %}допработа, {{ state | say(under='state') }}{% if amount %}, {{ amount | amount }}{% endif %}
    {% if is_unsure %} (не точно){% endif %}; {{ said.who }}, {{ said.at | day }}: {{ said | wanted }}
  thread: |-
    {{ home }}: {% if is_promise %}обещание{% elif owner %}ждём ({{ owner | party }}){% else %}открыто{% endif %}
    {% if due %}, срок {{ due | day }}{% endif %}{% if is_late %}, сдачи не видно{% endif %}; {{ said.who }}, {{ said.at | day }}: {{ said | wanted }}
  load: "{{ who }}: {{ open }} {{ open | plural(one='открытое дело', few='открытых дела', other='открытых дел') }}{% if late %}, просрочено {{ late }}{% endif %}."
  bill: |-
    {% if project %}{{ project }}: {% endif %}можно выставить счёт: {{ title }}
    , {% if amount %}{{ amount | amount }}{% else %}цена не названа{% endif %} ({{ state | say(under='extra_state') }}).
  total: "Всего: {{ value | totals }}."
  none:
    invoice: Не видно ничего, за что можно выставить счёт.
    load: Ни за кем в студии не видно открытых дел.
    extras: Такой работы сверх договорённого не видно.
    approved: Такого согласования не видно.
    promised: Таких открытых обещаний нет.
    delivered: Такой сдачи не видно.
    problems: Сейчас таких проблем нет.
    due: Такого срока не видно.
    open: Ничего такого не открыто.
  words:
    invoice: счёт*, счет*, выставить
    load: перегру*, загру*, нагруз*
    extras: допработ*, сверх, дополнительн*
    briefed: бриф*, впервые
    approved: согласова*, утверди*, утвержд*, одобри*
    promised: обеща*, пообеща*
    delivered: сдал*, сдан*, отправ*
    problems: просроч*, опазд*, проблем*, риск*, блокир*, горит
    due: срок*, дедлайн*
    open: долж*, ждём, ждем, открыт*
    status: статус*, состояни*, дела, круг*
    why: почему, зачем, причин*
    client: клиент*, заказчик*
    us: мы, нас, наш*
    filler: что, чего, кто, кому, когда, как, какой, какие, каков, сколько, где, был*, можно, можем, за, по, с, у, в, на, о, и, ли, нам, уже, сейчас, проект*

proposal:
  studio: "Студия называется {{ studio }}."
  project: "{% if is_new %}Новый проект{% else %}Проект{% endif %}: {{ name }}{% if client %}, клиент {{ client }}{% endif %}."
  scope: "{{ project }}: по договорённости — {{ scope | join(sep='; ') }}."
  rounds: "{{ project }}: включено {{ rounds | rounds }} правок."
  item: |-
    {{ project }}: {% if is_new %}новая {% endif %}позиция {{ name }}{% if type %} ({{ type | say(under='item_type') }}){% endif %}
    {% if aliases %}, она же {{ aliases | listed }}{% endif %}.
  chat: |-
    {% if is_new %}Новый чат{% else %}Чат{% endif %} {{ name }}: {% if project %}проект {{ project }}{% else %}без одного проекта{% endif %}
    , {% if audience == 'client' %}с КЛИЕНТОМ, и отчёты клиенту будут его цитировать{% elif audience == 'vendor' %}с подрядчиком{% else %}внутренний{% if outsiders %}, хотя в нём пишут люди извне ({{ outsiders | listed }}); измените это, если им можно цитировать его целиком{% endif %}{% endif %}.
  person: |-
    {% if is_new %}Новый человек: {% endif %}{{ name }}{% if aliases %} ({{ aliases | join(sep=', ') }}){% endif %}
    , {% if side == 'client' %}клиент{% elif side == 'vendor' %}подрядчик{% else %}студия{% endif %}{% if role %}: {{ role }}{% endif %}.
  away: |-
    {{ name }} отсутствует {% for span in away %}{% if not loop.first %} и {% endif %}
    {% if span.from != span.until %}с {{ span.from | day }} по {% endif %}{{ span.until | day }}{% endfor %}.
  unused: "{{ name }} — не проект и убирается из списка."
