// The loader takes its settings from the queue that Raygun's snippet sets up. Only user monitoring is on.
window.RaygunObject = 'rg4js';
window.rg4js = (...command) => { (window.rg4js.o ??= []).push(command); };
rg4js('apiKey', 'test');
rg4js('options', { apiUrl: `${location.origin}/collect` });
rg4js('enablePulse', true);
require('raygun4js/dist/raygun.js');
