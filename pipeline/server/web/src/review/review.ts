export { FileReview } from "./FileReview";
export { RunReview } from "./RunReview";
