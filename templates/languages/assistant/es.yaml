
prose:
  greeting: "Hola:"
  closing: "El detalle va a continuación. Un saludo{% if value %}, {{ value }}{% else %}.{% endif %}"
  kept: "Un modelo de lenguaje escribió estas frases, y cada una se cotejó con sus fuentes. Para prescindir de una, borra su línea."
  dropped: "se {{ count | plural(one='descartó', other='descartaron') }} {{ count }} de las frases del modelo de lenguaje, por {{ faults | listed }}"
  fault:
    citation: una fuente ausente o desconocida
    length: su longitud
    date: una fecha que no está en sus fuentes
    sum: un importe que no está en sus fuentes
    number: un número que no está en sus fuentes
    name: un nombre que no está en sus fuentes
    quotation: una cita que no está en sus fuentes
    address: una dirección que no está en sus fuentes
  month: "{{ value | date(format='%b %B %OB') }}"
  weekday: "{{ value | date(format='%a %A') }}"
  numbers: >-
    uno dos tres cuatro cinco seis siete ocho nueve diez once doce one two three four five six seven eight nine ten eleven twelve
  magnitudes: cien ciento cientos mil millón millones
  openers: >-
    además ahora al aún con cuando de del desde después el en es esta estamos este esto está falta hay hemos hoy la las lo los
    nada nadie necesitamos nos os para pero podrías podéis por queda se seguimos si sigue sin su sus sí también te tenemos
    todavía todo tras un una ya

chase:
  greeting: "Hola{% if name %}, {{ name }}{% endif %}:"
  asked: |-
    Seguimos a la espera de lo que pedimos {{ said.at | on }}: {{ said | wanted }}{% if said.title %}.{% endif %}
    {% if due %} Lo {% if due < page.today %}necesitábamos{% else %}necesitamos{% endif %} para el {{ due | day }}.{% endif %}
    {{ ' ' }}¿Para cuándo podemos contar con ello?
  promised: |-
    Retomamos lo que quedó dicho {{ said.at | on }}: {{ said | wanted }}{% if said.title %}.{% endif %}
    {% if due %} Lo teníamos anotado para el {{ due | day }}.{% endif %} ¿Cómo va?
  due: "Tenemos anotado para el {{ due | day }}: {{ said | wanted }}. ¿Cómo va?"
  review: |-
    ¿Ha habido ocasión de ver {% if said.item %}{{ said.item }}{% elif said.files %}{{ said.files | listed }}{% else %}el trabajo{% endif %}
    , que enviamos {{ said.at | on }}? Con los comentarios o la aprobación podremos seguir.
  quote: "¿Seguimos adelante con el trabajo extra que presupuestamos {{ said.at | on }}: {{ said | wanted }}?"

ask:
  not_known: El registro no lo dice.
  partly: El registro no dice el resto.
  unchecked: "La respuesta en sí no se pudo cotejar con el registro. Esto sí:"
  best: "El registro no basta para responder a eso. Estos son los mensajes más cercanos:"
  more: "Y {{ value }} más."
  from_settings: "{{ value }} (según daybook.yaml)."
  said: "{{ who }}, {{ at | day }}: {{ value | whole_quote }}"
  briefed: "{{ item }} se mencionó por primera vez {{ at | on }}, en un mensaje de {{ who }}: {{ value | quote }}"
  approval: |-
    {{ said.who }} {% if is_unsure %}quizá {% endif %}{% if side == 'client' %}aprobó{% else %}dio el visto bueno{% if said.item %} a{% endif %}{% endif %}
    {% if said.item %} {{ said.item }}{% endif %}{% if said.stage == 'draft' %} como borrador{% endif %} {{ said.at | on }}
    {% if side != 'client' %}, lo que no es la aprobación del cliente{% endif %}: {{ said | quote }}
    {% if notes_on %} Después hubo comentarios, {{ notes_on | on }}.{% endif %}
  delivery: |-
    {{ said.who }} {% if is_unsure %}quizá {% endif %}envió{% if said.item %} {{ said.item }}{% endif %}
    {% if said.stage == 'draft' %} como borrador{% endif %} {{ said.at | on }}: {{ said | quote }}
  item: |-
    {{ item }}: {{ state | say(under='state') }}{% if version %}, en {{ version }}{% endif %}{% if due %}, para el {{ due | day }}{% endif %}
    {% if client_rounds %}, tras {{ client_rounds | rounds }} de comentarios del cliente{% endif %}{% if owner %}; le toca {{ owner | to_party }}{% endif %}.
  deadline: |-
    {% if item %}{{ item }}{% if said.stage == 'draft' %} (fecha intermedia){% endif %}{% else %}{{ said | wanted }}{% endif %}
    , para el {{ due | day }}: {% if state.state.kind == 'missed' %}🔴 incumplido, sin entrega a la vista{{ said.unread_since | unread }}
    {% else %}{{ state | say(under='state') }}{% endif %}{% if history | length > 1 %} ({{ history | steps }}){% endif %}.
  extra: |-
    {% if project %}{{ project }}: {% endif %}un extra, {{ state | say(under='state') }}{% if amount %} por {{ amount | amount }}{% endif %}
    {% if is_unsure %} (dudoso){% endif %}, que planteó {{ said.who }} {{ said.at | on }}: {{ said | wanted }}
  thread: |-
    {{ home }}: {% if is_promise %}{{ said.who }} prometió {{ said.at | on }}
    {% else %}{% if owner %}{{ owner | party }} debe esto, {% else %}abierto, {% endif %}lo planteó {{ said.who }} {{ said.at | on }}{% endif %}
    {% if due %}, para el {{ due | day }}{% endif %}{% if is_late %}, y no se ha visto la entrega{% endif %}: {{ said | wanted }}
  load: "{{ who }} debe {{ open }} {{ open | plural(one='cosa', other='cosas') }}{% if late %}, {{ late }} con retraso{% endif %}."
  bill: |-
    {% if project %}{{ project }}: {% endif %}se puede facturar {{ title }}
    , {% if amount %}por {{ amount | amount }}{% else %}sin precio conocido{% endif %} ({{ state | say(under='extra_state') }}).
  total: "En total: {{ value | totals }}."
  none:
    invoice: No se ha visto nada que se pueda facturar.
    load: No se ha visto que nadie del estudio deba algo.
    extras: No se ha visto tal trabajo fuera de lo acordado.
    approved: No se ha visto tal aprobación.
    promised: No hay tal promesa abierta.
    delivered: No se ha visto tal entrega.
    problems: No hay tal problema abierto ahora.
    due: No se ha visto tal fecha.
    open: No hay nada de eso abierto.
  words:
    invoice: factur*, cobrar
    load: sobrecarg*, saturad*, carga, más trabajo
    extras: extra, extras, alcance
    briefed: encarg*, brief*, primera vez
    approved: aprob*, visto bueno
    promised: promet*, promesa*, compromet*
    delivered: entregó, entregamos, entregad*, envi*
    problems: retras*, atras*, problema*, riesgo, bloque*, tarde
    due: vence*, plazo*, fecha de entrega
    open: debe*, esper*, pendiente*, abiert*
    status: estado, va, ronda*
    why: por qué, motivo
    client: cliente*
    us: nosotros, hemos, prometimos, debemos, nuestr*
    filler: >-
      qué, que, quién, quien, quiénes, cuándo, cuando, cuál, cómo, como, cuánt*, el, la, los, las, lo, le, les, de, del, al, en,
      con, por, para, un, una, se, es, está, están, fue, ha, han, hay, tiene, podemos, puede, nos, y, ya, ahora, proyecto, fecha

proposal:
  studio: "El estudio se llama {{ studio }}."
  project: "{% if is_new %}Proyecto nuevo{% else %}Proyecto{% endif %}: {{ name }}{% if client %}, para {{ client }}{% endif %}."
  scope: "{{ project }}, según lo acordado: {{ scope | join(sep='; ') }}."
  rounds: "{{ project }}: se {{ rounds | plural(one='incluye', other='incluyen') }} {{ rounds | rounds }} de comentarios."
  item: |-
    {{ project }}: {% if is_new %}nuevo {% endif %}entregable {{ name }}{% if type %} ({{ type | say(under='item_type') }}){% endif %}
    {% if aliases %}, también llamado {{ aliases | listed }}{% endif %}.
  chat: |-
    {% if is_new %}Chat nuevo{% else %}Chat{% endif %} {{ name }}: {% if project %}sobre {{ project }}{% else %}de ningún proyecto en concreto{% endif %}
    , {% if audience == 'client' %}con el CLIENTE, cuyos informes lo citarán{% elif audience == 'vendor' %}con un proveedor{% else %}interno{% if outsiders %}, aunque en él habla gente de fuera ({{ outsiders | listed }}); cámbialo si se les puede citar entero{% endif %}{% endif %}.
  person: |-
    {% if is_new %}Persona nueva: {% endif %}{{ name }}{% if aliases %} ({{ aliases | join(sep=', ') }}){% endif %}
    , del {{ side | side }}{% if role %}: {{ role }}{% endif %}.
  away: |-
    {{ name }} está ausente {% for span in away %}{% if not loop.first %} y {% endif %}
    {% if span.from == span.until %}el {% else %}del {{ span.from | day }} al {% endif %}{{ span.until | day }}{% endfor %}.
  unused: "{{ name }} no es un proyecto y se quita de la lista."
