// Spanish names and descriptions, JSON results, `isError`, instructions and no annotations.
import { z } from 'zod';
import { createRandom, createToolFactory, getById, includesText } from '../server-definition.ts';

const initialState = {
  products: [
    { id: 'P-7Q2', nombre: 'Taza azul', precio: 9, existencias: 34 },
    { id: 'P-4M8', nombre: 'Taza roja', precio: 9, existencias: 12 },
    { id: 'P-9X1', nombre: 'Tetera Kyoto', precio: 38, existencias: 57 },
    { id: 'P-2H6', nombre: 'Molinillo Roma', precio: 45, existencias: 8 },
  ],
  orders: [
    {
      id: 'PED-5831',
      cliente: 'Marta Ruiz',
      estado: 'pendiente',
      producto_id: 'P-9X1',
      envio_id: null,
    },
    {
      id: 'PED-2094',
      cliente: 'Daniel Weiss',
      estado: 'enviado',
      producto_id: 'P-2H6',
      envio_id: 'ENV-k83',
    },
    {
      id: 'PED-7716',
      cliente: 'Sofia Rossi',
      estado: 'pendiente',
      producto_id: 'P-7Q2',
      envio_id: null,
    },
    {
      id: 'PED-3420',
      cliente: 'Ahmed Karim',
      estado: 'enviado',
      producto_id: 'P-4M8',
      envio_id: 'ENV-w27',
    },
  ],
  shipments: [
    { id: 'ENV-k83', transportista: 'Correos', ubicacion: 'Zaragoza' },
    { id: 'ENV-w27', transportista: 'SEUR', ubicacion: 'Bilbao' },
  ],
};
type State = typeof initialState;

const getRandomInteger = createRandom(11);
export const SALES = Array.from({ length: 240 }, (_, index) => ({
  venta: 1001 + index,
  canal: ['web', 'tienda', 'mercado'][getRandomInteger(3)],
  importe: index === 171 ? 386 : 9 + getRandomInteger(140),
}));

const defineTool = createToolFactory<State>();
const productId = z.string().describe('Identificador del producto');
const orderId = z.string().describe('Identificador del pedido');
const getProduct = (state: State, id: string) =>
  getById(state.products, id, `No existe el producto «${id}».`);
const getOrder = (state: State, id: string) =>
  getById(state.orders, id, `No existe el pedido «${id}».`);

export const shopServer = {
  name: 'tienda',
  instructions: 'Gestiona la tienda del usuario. Los precios y los importes están en euros.',
  initialState,
  tools: [
    defineTool(
      'buscar_productos',
      'Busca productos por nombre, con su precio y sus existencias. Sin texto, devuelve todos.',
      { texto: z.string().optional() },
      (state, { texto = '' }) => state.products.filter(({ nombre }) => includesText(nombre, texto)),
    ),
    defineTool(
      'cambiar_precio',
      'Cambia el precio de un producto.',
      { producto_id: productId, precio: z.number().positive() },
      (state, { producto_id, precio }) => Object.assign(getProduct(state, producto_id), { precio }),
    ),
    defineTool(
      'fijar_existencias',
      'Sustituye el número total de unidades en almacén de un producto.',
      { producto_id: productId, existencias: z.int().min(0) },
      (state, { producto_id, existencias }) =>
        Object.assign(getProduct(state, producto_id), { existencias }),
    ),
    defineTool(
      'listar_pedidos',
      'Lista los pedidos. Se puede filtrar por cliente.',
      { cliente: z.string().describe('Nombre del cliente').optional() },
      (state, input) =>
        state.orders
          .filter(({ cliente }) => includesText(cliente, input.cliente ?? ''))
          .map(({ id, cliente, estado }) => ({ id, cliente, estado })),
    ),
    defineTool(
      'ver_pedido',
      'Muestra los detalles de un pedido, incluido su envío.',
      { pedido_id: orderId },
      (state, { pedido_id }) => getOrder(state, pedido_id),
    ),
    defineTool(
      'cancelar_pedido',
      'Cancela un pedido pendiente.',
      { pedido_id: orderId, motivo: z.string().optional() },
      (state, { pedido_id }) => {
        const order = getOrder(state, pedido_id);
        if (order.estado !== 'pendiente') throw new Error(`El pedido ya está ${order.estado}.`);
        return Object.assign(order, { estado: 'cancelado' });
      },
    ),
    defineTool(
      'rastrear_envio',
      'Indica dónde se encuentra un envío.',
      { envio_id: z.string().describe('Identificador del envío') },
      (state, { envio_id }) =>
        getById(state.shipments, envio_id, `No existe el envío «${envio_id}».`),
    ),
    defineTool(
      'listar_ventas',
      'Devuelve todas las ventas registradas, con su canal y su importe.',
      {},
      () => SALES,
    ),
  ],
};
