import "pace-js/themes/blue/pace-theme-minimal.css";
import Pace from "pace-js";

Pace.start();
