import LazyLoad from "vanilla-lazyload";

export const lazyLoad = new LazyLoad();
