interface Port {
  postMessage(message: object): void;
  addEventListener(type: "message", listener: (event: any) => void): void;
}

export declare function serveModel(ort: unknown, port: Port, download: (url: string) => Promise<unknown>): void;
