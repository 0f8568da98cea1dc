"use strict";(()=>{console.debug("panel-HHMGBU2B.js");})();
