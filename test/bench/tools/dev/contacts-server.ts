// camelCase, prose results, errors as plain text, no annotations and no instructions.
import { z } from 'zod';
import { createToolFactory, includesText } from '../server-definition.ts';

function createContact(id: string, name: string, phone: string | RegExp, email: string, note = '') {
  return { id, name, phone, email, note, groupIds: [] as string[] };
}

const initialState = {
  contacts: [
    createContact('C-4821', 'Omar Haddad', '555-0142', 'omar@haddad.example', 'Plumber'),
    createContact(
      'C-1937',
      'Priya Nair',
      '555-0177',
      'priya.nair@mail.example',
      'Accountant. For appointments, call her assistant, Tom Becker.',
    ),
    createContact('C-7750', 'Tom Becker', '555-0119', 'tbecker@mail.example'),
    createContact('C-3068', 'Katherine Olsen', '555-0163', 'k.olsen@mail.example', 'Neighbour'),
    createContact('C-9214', 'Lucas Moreau', '555-0108', 'lucas@moreau.example'),
    createContact('C-5509', 'Mei Tanaka', '555-0195', 'mei.t@mail.example'),
  ],
  groups: [
    { id: 'G-62', name: 'Family' },
    { id: 'G-17', name: 'Book club' },
  ],
};
type State = typeof initialState;
type Contact = State['contacts'][number];

const defineTool = createToolFactory<State>();
const contactId = z.string().describe('The contact ID');

function applyToContact(
  state: State,
  id: string,
  applyAction: (contact: Contact) => string,
): string {
  const contact = state.contacts.find((candidate) => candidate.id === id);
  return contact ? applyAction(contact) : `Sorry, there is no contact with ID "${id}".`;
}

export const contactsServer = {
  name: 'contacts',
  initialState,
  tools: [
    defineTool(
      'searchContacts',
      'Searches the address book by name. Leave the name out to list everyone.',
      { name: z.string().optional() },
      (state, { name = '' }) =>
        state.contacts
          .filter((contact) => includesText(contact.name, name))
          .map((contact) => `${contact.name} (ID ${contact.id})`)
          .join('\n') || 'No contacts matched.',
    ),
    defineTool(
      'getContact',
      "Shows a contact's phone number, email address and note.",
      { contactId },
      (state, input) =>
        applyToContact(
          state,
          input.contactId,
          ({ name, phone, email, note }) =>
            `${name}\nPhone: ${String(phone)}\nEmail: ${email}\nNote: ${note || 'none'}`,
        ),
    ),
    defineTool(
      'createContact',
      'Adds a new person to the address book.',
      { name: z.string(), phone: z.string().optional(), email: z.string().optional() },
      (state, { name, phone = '', email = '' }) => {
        const id = `C-${8100 + state.contacts.length}`;
        state.contacts.push(createContact(id, name, phone, email));
        return `Created ${name} with ID ${id}.`;
      },
    ),
    defineTool(
      'updateContact',
      'Changes the phone number, email address or note of an existing contact.',
      {
        contactId,
        phone: z.string().optional(),
        email: z.string().optional(),
        note: z.string().optional(),
      },
      (state, { contactId: id, ...fields }) =>
        applyToContact(state, id, (contact) =>
          Object.keys(fields).length === 0
            ? 'No fields were given, so nothing changed.'
            : `Updated ${Object.assign(contact, fields).name}.`,
        ),
    ),
    defineTool(
      'deleteContact',
      'Removes a person from the address book.',
      { contactId },
      (state, input) =>
        applyToContact(state, input.contactId, (contact) => {
          state.contacts.splice(state.contacts.indexOf(contact), 1);
          return `Deleted ${contact.name}.`;
        }),
    ),
    defineTool('listGroups', 'Lists the contact groups.', {}, (state) =>
      state.groups.map(({ id, name }) => `${name} (ID ${id})`).join('\n'),
    ),
    defineTool(
      'addToGroup',
      'Puts a contact in a group.',
      { contactId, groupId: z.string().describe('The group ID') },
      (state, input) =>
        applyToContact(state, input.contactId, (contact) => {
          const group = state.groups.find(({ id }) => id === input.groupId);
          if (!group) return `Sorry, there is no group with ID "${input.groupId}".`;
          if (!contact.groupIds.includes(group.id)) contact.groupIds.push(group.id);
          return `${contact.name} is now in ${group.name}.`;
        }),
    ),
  ],
};
