import { provideHttpClient, withXhr } from "@angular/common/http";
import type { LayerModule } from "../../app/layer";
import { httpServices } from "../../http-services";

export const providers: LayerModule["providers"] = [provideHttpClient(withXhr()), httpServices];
