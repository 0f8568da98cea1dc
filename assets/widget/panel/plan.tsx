import { lazy } from "./lazy.tsx";

/** PlanCard shows an answer's plan, ready to start. */
export const PlanCard = lazy(() => import("../run/answer.tsx"));
