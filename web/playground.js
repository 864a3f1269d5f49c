// The playground. The server computes every generation; the page only shows and edits states.

import { setUpDoublePress } from "./double-press.js";
import { setUpFate } from "./fate.js";
import { setUpFigures } from "./figures.js";
import { setUpGlossary } from "./glossary.js";
import { setUpKeyboard } from "./keyboard.js";
import { setUpLibrary } from "./library.js";
import { openFirstPattern, setUpPatterns } from "./patterns.js";
import { setUpPlacing } from "./placing.js";
import { setUpPointer } from "./pointer.js";
import { setUpShare } from "./share.js";
import { setUpStage } from "./stage.js";
import { setUpStorage } from "./storage.js";
import { setUpTasks } from "./tasks.js";
import { timeline } from "./timeline.js";
import { setUpTransport } from "./transport.js";
import { setUpWorld } from "./world.js";

setUpDoublePress();
setUpTasks();
setUpStage();
setUpPlacing();
setUpPointer();
setUpKeyboard();
setUpTransport();
setUpFigures();
setUpGlossary();
setUpWorld();
setUpFate();
setUpShare();
setUpPatterns();
setUpLibrary();
// Every part shows the empty board first, since the first pattern may fail to open.
timeline.show(timeline.now);
openFirstPattern({ isRestored: setUpStorage() });
