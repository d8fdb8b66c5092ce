declare module "@opentelemetry/*";
