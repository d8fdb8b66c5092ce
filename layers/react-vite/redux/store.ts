import { configureStore, createAsyncThunk, createSlice, isRejected } from "@reduxjs/toolkit";
import { api } from "../../api";
import type { Named } from "../../layer";
import { service } from "./service";

export const searchCities = createAsyncThunk("results/search", (q: string) => (q ? api.search(q) : []));

/** Latent bug a: one slot for every query, so whichever answer comes last is shown. */
const results = createSlice({
  name: "results",
  initialState: [] as Named[],
  reducers: {},
  extraReducers: (builder) => builder.addCase(searchCities.fulfilled, (_results, action) => action.payload),
});

const failed = createSlice({
  name: "failed",
  initialState: false,
  reducers: {},
  // RTK Query also rejects a query that it skips because it has the answer: that is no failure.
  extraReducers: (builder) => builder.addMatcher(isRejected, (before, action) => before || !action.meta.condition),
});

export const store = configureStore({
  reducer: { results: results.reducer, failed: failed.reducer, [service.reducerPath]: service.reducer },
  middleware: (defaults) => defaults().concat(service.middleware),
  // The default batches by animation frame, which follows neither a virtual clock nor a hidden tab.
  enhancers: (defaults) => defaults({ autoBatch: { type: "tick" } }),
});

export type State = ReturnType<typeof store.getState>;
