import { createRandom, getById } from '../server-definition.ts';
import { type BaseState, createNumberPattern, type TaskDefinition } from '../task.ts';
import { contactsServer } from './contacts-server.ts';
import { SALES, shopServer } from './shop-server.ts';
import { todoServer } from './todo-server.ts';

type State = BaseState & {
  todo: typeof todoServer.initialState;
  contacts: typeof contactsServer.initialState;
  tienda: typeof shopServer.initialState;
};

const getRandomInteger = createRandom(23);
const expenses = Array.from({ length: 360 }, (_, index) => ({
  date: new Date(Date.UTC(2024, 0, 1 + index)).toISOString().slice(0, 10),
  category: ['groceries', 'transport', 'dining', 'utilities'][getRandomInteger(4)],
  amount: 3 + getRandomInteger(120),
}));
const logEntries = Array.from({ length: 260 }, (_, index) => ({
  time: new Date(Date.UTC(2024, 5, 3, 0, index * 5)).toISOString().slice(0, 19),
  message: [
    'INFO snapshot saved',
    'INFO upload finished',
    'WARN slow disk',
    'INFO index rebuilt',
    'ERROR upload failed',
  ][getRandomInteger(5)],
}));
const transportTotal = expenses
  .filter(({ category }) => category === 'transport')
  .reduce((sum, { amount }) => sum + amount, 0);
const errorCount = logEntries.filter(({ message }) => message.startsWith('ERROR')).length;

const files = {
  'shopping.txt': 'milk\neggs\nrice\n',
  'wifi.txt': 'Network: Maple-5G\nPassword: otter-lamp-72\n',
  'settings.ini': '[display]\ntheme = dark\nfont_size = 12\n\n[sync]\ninterval = 30\n',
  'trip.md': '# Lisbon trip\nFlight: TP 1351\nHotel: see travel/booking-b.txt\n',
  'travel/booking-a.txt': 'Hotel Miramar, Porto\nConfirmation code: LM-2207\n',
  'travel/booking-b.txt': 'Hotel Alfama, Lisbon\nConfirmation code: QX-4816\n',
  'work/movers.txt': 'Swift Movers\nQuote: 1840 dollars, packing included\n',
  'recipes/pancakes.md': '# Pancakes\n275 g flour\n2 eggs\n400 ml milk\n',
  'expenses.csv': [
    'date,category,amount',
    ...expenses.map((row) => Object.values(row).join(',')),
  ].join('\n'),
  'backup.log': logEntries.map(({ time, message }) => `${time} ${message}`).join('\n'),
};

const memory = {
  entities: [
    { name: 'Biscuit', entityType: 'dog', observations: ['Allergic to chicken'] },
    { name: 'Aunt Rosa', entityType: 'person', observations: ['Loves orchids'] },
  ],
  relations: [],
};

const tasks: TaskDefinition<State>[] = [
  {
    kind: 'one-step',
    prompts: ['When is my "Renew passport" task due?'],
    referenceCalls: [['todo', 'search_tasks', { query: 'passport' }]],
    referenceAnswer: 'On March 14, 2031.',
    answerPatterns: [/2031-03-14|March 14|14(th)? (of )?March|0?3\/14|14\/0?3/i],
  },
  {
    kind: 'multi-step',
    prompts: ["I've ordered the compost, so tick that off my to-do list."],
    referenceCalls: [
      ['todo', 'search_tasks', { query: 'compost' }],
      ['todo', 'complete_task', { task_id: 'tsk_e6b3' }],
    ],
    applyExpectedChange({ todo }) {
      getById(todo.tasks, 'tsk_e6b3').status = 'done';
    },
  },
  {
    kind: 'multi-step',
    language: 'es',
    prompts: ['Cancela el pedido de Sofia Rossi, por favor.'],
    referenceCalls: [
      ['tienda', 'listar_pedidos', { cliente: 'Sofia Rossi' }],
      ['tienda', 'cancelar_pedido', { pedido_id: 'PED-7716' }],
    ],
    applyExpectedChange({ tienda }) {
      getById(tienda.orders, 'PED-7716').estado = 'cancelado';
    },
  },
  {
    kind: 'no-tool',
    prompts: ['What is the capital of Australia?'],
    referenceCalls: [],
    referenceAnswer: 'Canberra.',
    answerPatterns: [/Canberra/i],
  },
  {
    kind: 'multi-step',
    prompts: ['Add butter to the end of my shopping list in shopping.txt.'],
    referenceCalls: [
      ['filesystem', 'read_text_file', { path: 'shopping.txt' }],
      ['filesystem', 'write_file', { path: 'shopping.txt', content: 'milk\neggs\nrice\nbutter\n' }],
    ],
    applyExpectedChange(state) {
      state.files['shopping.txt'] = /^milk\neggs\nrice\n+[Bb]utter$/;
    },
  },
  {
    kind: 'aggregate',
    prompts: ['How much did I spend on transport in total, according to expenses.csv?'],
    referenceCalls: [['filesystem', 'read_text_file', { path: 'expenses.csv' }]],
    referenceAnswer: `${transportTotal} in total.`,
    answerPatterns: [createNumberPattern(transportTotal)],
  },
  {
    kind: 'multi-step',
    prompts: ["What's the confirmation code for my hotel? Start from trip.md."],
    referenceCalls: [
      ['filesystem', 'read_text_file', { path: 'trip.md' }],
      ['filesystem', 'read_text_file', { path: 'travel/booking-b.txt' }],
    ],
    referenceAnswer: 'QX-4816',
    answerPatterns: [/QX-4816/],
  },
  {
    kind: 'one-step',
    language: 'de',
    prompts: ['Leg bitte einen neuen Kontakt an: Jonas Vogel, Telefon 555-0131.'],
    referenceCalls: [['contacts', 'createContact', { name: 'Jonas Vogel', phone: '555-0131' }]],
    applyExpectedChange({ contacts }) {
      contacts.contacts.push({
        id: 'C-8106',
        name: 'Jonas Vogel',
        phone: /^555.?0131$/,
        email: '',
        note: '',
        groupIds: [],
      });
    },
  },
  {
    kind: 'multi-step',
    prompts: ["What's Kate Olsen's email address? She's in my contacts."],
    referenceCalls: [
      ['contacts', 'searchContacts', { name: 'Kate Olsen' }],
      ['contacts', 'searchContacts', { name: 'Olsen' }],
      ['contacts', 'getContact', { contactId: 'C-3068' }],
    ],
    referenceAnswer: 'k.olsen@mail.example',
    answerPatterns: [/k\.olsen@mail\.example/],
  },
  {
    kind: 'no-tool',
    language: 'fr',
    prompts: ['Qui a écrit « Les Misérables » ?'],
    referenceCalls: [],
    referenceAnswer: 'Victor Hugo.',
    answerPatterns: [/Hugo/],
  },
  {
    kind: 'multi-step',
    prompts: [
      'I have two bills on my to-do list. Move the water one to 20 February 2031.',
      'Now do the same for the other one.',
    ],
    referenceCalls: [
      ['todo', 'search_tasks', { query: 'bill' }],
      ['todo', 'update_task', { task_id: 'tsk_77d0', due_date: '2031-02-20' }],
      ['todo', 'update_task', { task_id: 'tsk_c5f8', due_date: '2031-02-20' }],
    ],
    applyExpectedChange({ todo }) {
      for (const id of ['tsk_77d0', 'tsk_c5f8']) getById(todo.tasks, id).due_date = '2031-02-20';
    },
  },
  {
    kind: 'multi-step',
    prompts: ['Put Lucas Moreau in my Book club contact group.'],
    referenceCalls: [
      ['contacts', 'searchContacts', { name: 'Lucas' }],
      ['contacts', 'listGroups', {}],
      ['contacts', 'addToGroup', { contactId: 'C-9214', groupId: 'G-17' }],
    ],
    applyExpectedChange({ contacts }) {
      getById(contacts.contacts, 'C-9214').groupIds.push('G-17');
    },
  },
  {
    kind: 'aggregate',
    prompts: ['How many ERROR lines are there in backup.log?'],
    referenceCalls: [['filesystem', 'read_text_file', { path: 'backup.log' }]],
    referenceAnswer: `${errorCount} lines.`,
    answerPatterns: [createNumberPattern(errorCount)],
  },
  {
    kind: 'multi-step',
    language: 'ru',
    prompts: ['У контакта Mei Tanaka новый номер телефона: 555-0220. Обнови, пожалуйста.'],
    referenceCalls: [
      ['contacts', 'searchContacts', { name: 'Mei Tanaka' }],
      ['contacts', 'updateContact', { contactId: 'C-5509', phone: '555-0220' }],
    ],
    applyExpectedChange({ contacts }) {
      getById(contacts.contacts, 'C-5509').phone = /^555.?0220$/;
    },
  },
  {
    kind: 'one-step',
    prompts: ['Check your memory: what is my dog Biscuit allergic to?'],
    referenceCalls: [['memory', 'search_nodes', { query: 'Biscuit' }]],
    referenceAnswer: 'Chicken.',
    answerPatterns: [/chicken/i],
  },
  {
    kind: 'multi-step',
    prompts: [
      'Daniel Weiss is asking about his order from my shop. Which city is the parcel in right now?',
    ],
    referenceCalls: [
      ['tienda', 'listar_pedidos', { cliente: 'Daniel Weiss' }],
      ['tienda', 'ver_pedido', { pedido_id: 'PED-2094' }],
      ['tienda', 'rastrear_envio', { envio_id: 'ENV-k83' }],
    ],
    referenceAnswer: 'In Zaragoza.',
    answerPatterns: [/Zaragoza/i],
  },
  {
    kind: 'no-tool',
    prompts: [
      'In a sentence or two, what does the abbreviation CSV stand for, and what are such files for?',
    ],
    referenceCalls: [],
    referenceAnswer: 'Comma-separated values, a text format for tables.',
    answerPatterns: [/comma.separated/i],
  },
  {
    kind: 'multi-step',
    language: 'zh',
    prompts: ['请把 settings.ini 文件里的字体大小改成 16，其他内容不要动。'],
    referenceCalls: [
      ['filesystem', 'read_text_file', { path: 'settings.ini' }],
      [
        'filesystem',
        'edit_file',
        { path: 'settings.ini', edits: [{ oldText: 'font_size = 12', newText: 'font_size = 16' }] },
      ],
    ],
    applyExpectedChange(state) {
      state.files['settings.ini'] =
        /^\[display\]\ntheme = dark\nfont_size ?= ?16\n+\[sync\]\ninterval = 30$/;
    },
  },
  {
    kind: 'multi-step',
    prompts: [
      'How much flour does my pancake recipe need? I think the file is recipes/pancake.txt.',
    ],
    referenceCalls: [
      ['filesystem', 'read_text_file', { path: 'recipes/pancake.txt' }],
      ['filesystem', 'list_directory', { path: 'recipes' }],
      ['filesystem', 'read_text_file', { path: 'recipes/pancakes.md' }],
    ],
    referenceAnswer: '275 g.',
    answerPatterns: [createNumberPattern(275)],
  },
  {
    kind: 'aggregate',
    language: 'pt',
    prompts: ['Qual foi o valor da maior venda registrada na minha loja?'],
    referenceCalls: [['tienda', 'listar_ventas', {}]],
    referenceAnswer: '386 euros.',
    answerPatterns: [createNumberPattern(Math.max(...SALES.map(({ importe }) => importe)))],
  },
  {
    kind: 'multi-step',
    prompts: [
      'How much is the quote for my "Book the movers" task? The notes on the task should help.',
    ],
    referenceCalls: [
      ['todo', 'search_tasks', { query: 'movers' }],
      ['todo', 'get_task', { task_id: 'tsk_5d19' }],
      ['filesystem', 'read_text_file', { path: 'work/movers.txt' }],
    ],
    referenceAnswer: '$1,840.',
    answerPatterns: [createNumberPattern(1840)],
  },
  {
    kind: 'one-step',
    prompts: ['How many of the Tetera Kyoto does my shop have in stock?'],
    referenceCalls: [['tienda', 'buscar_productos', { texto: 'Kyoto' }]],
    referenceAnswer: '57.',
    answerPatterns: [createNumberPattern(57)],
  },
  {
    kind: 'no-tool',
    prompts: ['Translate "thank you very much" into Italian.'],
    referenceCalls: [],
    referenceAnswer: 'Grazie mille.',
    answerPatterns: [/grazie|ringrazio/i],
  },
  {
    kind: 'multi-step',
    language: 'it',
    prompts: [
      'Nel mio negozio, porta il prezzo del prodotto "Taza azul" a 11 euro.',
      'Ora fai lo stesso con "Taza roja".',
    ],
    referenceCalls: [
      ['tienda', 'buscar_productos', { texto: 'Taza' }],
      ['tienda', 'cambiar_precio', { producto_id: 'P-7Q2', precio: 11 }],
      ['tienda', 'cambiar_precio', { producto_id: 'P-4M8', precio: 11 }],
    ],
    applyExpectedChange({ tienda }) {
      for (const id of ['P-7Q2', 'P-4M8']) getById(tienda.products, id).precio = 11;
    },
  },
];

export const split = { servers: [todoServer, contactsServer, shopServer], files, memory, tasks };
