// snake_case, JSON results, `isError`, annotations and instructions.
import { z } from 'zod';
import {
  ADDITIVE,
  createToolFactory,
  DESTRUCTIVE,
  getById,
  includesText,
  READ_ONLY,
} from '../server-definition.ts';

function createTask(
  id: string,
  project_id: string,
  title: string,
  due_date: string | null = null,
  notes = '',
) {
  return { id, project_id, title, due_date, notes, status: 'open', comments: [] as string[] };
}

const initialState = {
  projects: [
    { id: 'prj_8k2d', name: 'Home' },
    { id: 'prj_31fq', name: 'Garden' },
    { id: 'prj_p7x9', name: 'Office move' },
  ],
  tasks: [
    createTask('tsk_a41c', 'prj_8k2d', 'Renew passport', '2031-03-14'),
    createTask(
      'tsk_9be2',
      'prj_8k2d',
      'Fix the kitchen tap',
      null,
      'Call Omar Haddad, he is in my contacts.',
    ),
    createTask('tsk_77d0', 'prj_8k2d', 'Pay water bill', '2031-02-01'),
    createTask('tsk_c5f8', 'prj_8k2d', 'Pay electricity bill', '2031-02-09'),
    createTask('tsk_02ea', 'prj_31fq', 'Prune the apple tree'),
    createTask('tsk_e6b3', 'prj_31fq', 'Order compost', '2031-04-02'),
    createTask(
      'tsk_5d19',
      'prj_p7x9',
      'Book the movers',
      '2031-05-20',
      'Their quote is in the file work/movers.txt.',
    ),
    createTask('tsk_f8a7', 'prj_p7x9', 'Return old keycards'),
  ],
};
type State = typeof initialState;

const defineTool = createToolFactory<State>();
const taskId = z.string().describe('ID of the task');
const projectId = z.string().describe('ID of the project');
const dueDate = z
  .string()
  .regex(/^\d{4}-\d{2}-\d{2}$/)
  .describe('Due date, YYYY-MM-DD')
  .optional();
const getTask = (state: State, id: string) => getById(state.tasks, id, `Task not found: ${id}`);
const getProject = (state: State, id: string) =>
  getById(state.projects, id, `Project not found: ${id}`);
const summarizeTask = ({ id, title, status, due_date }: State['tasks'][number]) => ({
  id,
  title,
  status,
  due_date,
});

export const todoServer = {
  name: 'todo',
  instructions:
    'Tasks belong to projects. IDs come from list_projects, list_tasks and search_tasks.',
  initialState,
  tools: [
    defineTool('list_projects', 'List all projects.', {}, (state) => state.projects, READ_ONLY),
    defineTool(
      'list_tasks',
      'List the tasks of a project.',
      { project_id: projectId, status: z.enum(['open', 'done']).optional() },
      (state, { project_id, status }) => {
        getProject(state, project_id);
        return state.tasks
          .filter(
            (task) => task.project_id === project_id && task.status === (status ?? task.status),
          )
          .map(summarizeTask);
      },
      READ_ONLY,
    ),
    defineTool(
      'search_tasks',
      'Find tasks whose title contains the query.',
      { query: z.string() },
      (state, { query }) =>
        state.tasks.filter(({ title }) => includesText(title, query)).map(summarizeTask),
      READ_ONLY,
    ),
    defineTool(
      'get_task',
      'Get a task with its notes and comments.',
      { task_id: taskId },
      (state, { task_id }) => getTask(state, task_id),
      READ_ONLY,
    ),
    defineTool(
      'create_task',
      'Create a task in a project.',
      { project_id: projectId, title: z.string(), due_date: dueDate },
      (state, { project_id, title, due_date }) => {
        getProject(state, project_id);
        const task = createTask(`tsk_n${state.tasks.length}4e`, project_id, title, due_date);
        state.tasks.push(task);
        return task;
      },
      ADDITIVE,
    ),
    defineTool(
      'update_task',
      'Change the title, due date or project of a task. Omitted fields keep their values.',
      {
        task_id: taskId,
        title: z.string().optional(),
        due_date: dueDate,
        project_id: projectId.optional(),
      },
      (state, { task_id, ...fields }) => {
        if (fields.project_id !== undefined) getProject(state, fields.project_id);
        return Object.assign(getTask(state, task_id), fields);
      },
      DESTRUCTIVE,
    ),
    defineTool(
      'complete_task',
      'Mark a task as done.',
      { task_id: taskId },
      (state, { task_id }) =>
        summarizeTask(Object.assign(getTask(state, task_id), { status: 'done' })),
      ADDITIVE,
    ),
    defineTool(
      'add_comment',
      'Add a comment to a task.',
      { task_id: taskId, text: z.string() },
      (state, { task_id, text }) => ({
        task_id,
        comment_count: getTask(state, task_id).comments.push(text),
      }),
      ADDITIVE,
    ),
    defineTool(
      'delete_task',
      'Permanently delete a task.',
      { task_id: taskId },
      (state, { task_id }) => {
        state.tasks.splice(state.tasks.indexOf(getTask(state, task_id)), 1);
        return { deleted: task_id };
      },
      DESTRUCTIVE,
    ),
  ],
};
