export * from "../stones.js";
