import { registerInstrumentations } from "@opentelemetry/instrumentation";
import { FetchInstrumentation } from "@opentelemetry/instrumentation-fetch";
import { WebTracerProvider } from "@opentelemetry/sdk-trace-web";

const tracerProvider = new WebTracerProvider();
tracerProvider.register();
registerInstrumentations({ tracerProvider, instrumentations: [new FetchInstrumentation()] });
