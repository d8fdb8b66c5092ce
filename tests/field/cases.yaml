# Published faults. Each has two subject files in cases/: NAME.bad.yaml and NAME.fixed.yaml.
# tools/field_table.py describes the keys.
sentry-fetch-rejection:
  fault: fetch resolves with undefined where it should reject
  source: https://github.com/getsentry/sentry-javascript/issues/13187
  scenario: answers
  difference: check:fetch-rejects-network.result
sentry-history-same-url:
  fault: a second history write to one address is dropped
  source: https://github.com/getsentry/sentry-javascript/pull/15576
  scenario: platform
  difference: check:history-push-same-url.added
  fixed_is_clean: true
sentry-stream-cancel:
  fault: the connection outlives a cancelled reader
  source: https://github.com/getsentry/sentry-javascript/pull/13967
  scenario: streams
  difference: check:stream-cancel-events.closed
sentry-cors-headers:
  fault: tracing headers fail another origin's preflight
  source: https://github.com/getsentry/sentry-javascript/issues/6077
  scenario: cross-origin
  difference: check:cors-fetch-get.threw
posthog-request-consumed:
  fault: a Request's body is read before fetch can send it
  source: https://github.com/PostHog/posthog/issues/24471
  scenario: calls
  difference: check:fetch-request-body-text.threw
  fixed_is_clean: true
  confirmed:
    - check:stream-cancel-download.closed
    - check:xhr-misuse.badAddress
posthog-formdata:
  fault: form data is sent under the wrong boundary
  source: https://github.com/PostHog/posthog-js/issues/2922
  scenario: calls
  difference: check:fetch-body-form-data.body
  fixed_is_clean: true
  confirmed:
    - check:stream-cancel-download.closed
    - check:xhr-misuse.badAddress
    - check:fetch-input-*.type
    - check:fetch-init-*.type
    - check:fetch-from-frame-url.type
    - check:response-redirect-307.type
    - check:fetch-form-data-with-headers.*
    - check:fetch-init-inherited.*
    - check:fetch-init-request.*
    - check:fetch-headers-iterator.headers
    - check:fetch-body-read-at-call.*
otel-204:
  fault: an empty answer causes an uncaught error
  source: https://github.com/open-telemetry/opentelemetry-js/issues/6036
  scenario: answers
  difference: check:response-empty-204.uncaught
otel-response-url:
  fault: the response loses its url, type and redirected
  source: https://github.com/open-telemetry/opentelemetry-js/issues/6243
  scenario: answers
  difference: check:response-redirected.url
otel-request-plus-init:
  fault: init is dropped when the input is a Request
  source: https://github.com/open-telemetry/opentelemetry-js/issues/6421
  scenario: calls
  difference: check:fetch-request-plus-method.method
elastic-url-object:
  fault: init is dropped when the input is a URL
  source: https://github.com/elastic/apm-agent-rum-js/pull/1398
  scenario: calls
  difference: check:fetch-input-url.method
rollbar-response-consumed:
  fault: the app gets a response that is already read
  source: https://github.com/rollbar/rollbar.js/pull/868
  scenario: answers
  difference: check:response-read-json.threw
eruda-ws-binary:
  fault: binary messages leave as base64 text
  source: https://github.com/liriliri/eruda/issues/447
  scenario: streams
  difference: check:socket-send-array-buffer.bytes
newrelic-ws-not-native:
  fault: WebSocket fails a test for being native
  source: https://github.com/newrelic/newrelic-browser-agent/issues/1387
  scenario: platform
  difference: check:native-constructor:WebSocket
  fixed_is_clean: true
  confirmed:
    - check:native-constructor:XMLHttpRequest
    - check:native-constructor:MutationObserver
    - check:class-XMLHttpRequest.subclass
    - check:class-MutationObserver.subclass
    - check:class-Promise.subclass
    - check:promise-identity.resolveKeeps
    - check:promise-identity.thenKeepsClass
    - check:promise-unhandled.uncaught
    - check:fetch-failure-unhandled.uncaught
    - error:uncaught-Error
zone-listener-options:
  fault: listener options that are getters are dropped
  source: https://github.com/angular/angular/issues/70431
  scenario: generated
  difference: call:EventTarget.prototype.addEventListener.add-event-listener-options-inherited
countly-form-name:
  fault: submitting a form with a field called name raises an error
  source: https://github.com/Countly/countly-sdk-web/issues/79
  scenario: conditions
  difference: check:condition-form-field-names.uncaught
mixpanel-storage-blocked:
  fault: importing the library throws where reading localStorage throws
  source: https://github.com/mixpanel/mixpanel-js/issues/530
  scenario: conditions
  difference: check:condition-storage-blocked.uncaught
sentry-worker-document:
  fault: starting the library in a worker throws
  source: https://github.com/getsentry/sentry-javascript/issues/3992
  scenario: conditions
  difference: check:condition-worker.uncaught
datadog-shadow-leak:
  fault: removed shadow hosts inside another host are never freed
  source: https://github.com/DataDog/browser-sdk/issues/2424
  scenario: retention
  difference: check:retained.nested-shadow-hosts
mixpanel-bfcache:
  fault: an unload listener keeps the page out of the back-forward cache
  source: https://github.com/mixpanel/mixpanel-js/blob/0302eb38c42067dcac7472c24d5a186c7873f41d/CHANGELOG.md
  scenario: navigation
  difference: page:back
cookieconsent-tab-trap:
  fault: Tab no longer moves between the app's fields while the banner is open
  source: https://github.com/orestbida/cookieconsent/issues/551
  scenario: generated
  difference: call:user-tab.field-before-another
zone-element-frozen-callback:
  fault: a custom element cannot inherit its callbacks from a frozen prototype
  source: https://github.com/angular/angular/pull/45400
  scenario: generated
  difference: call:customElements.define.constructor-inherited-frozen
sentry-listener-twice:
  fault: a listener that is added before the start and again afterwards runs twice
  source: https://github.com/getsentry/sentry-javascript/pull/16412
  scenario: generated
  difference: call:EventTarget.prototype.addEventListener.twice-started-late
eruda-canvas-style:
  fault: its overlay has the id canvas, takes the app's rule for that id, and covers the page
  source: https://github.com/liriliri/eruda/issues/269
  scenario: generated
  difference: call:name-canvas.id-collision
sentry-large-dom:
  fault: replay blocks the page for seconds when 30,000 rows are added
  source: https://github.com/getsentry/sentry-javascript/issues/7085
  scenario: size
  difference: check:size-rows.page
msw-opaque-response:
  fault: an image from another origin raises an error as it passes the service worker
  source: https://github.com/mswjs/msw/issues/529
  scenario: cross-origin
  difference: check:resource-other-origin-image.uncaught
raygun-onerror-cleared:
  fault: the app's window.onerror is cleared although crash reporting is off
  source: https://github.com/MindscapeHQ/raygun4js/commit/3922e8a9d95c57ca85eeae60f452f459e999d17f
  scenario: generated
  difference: call:window.onerror.wrapped-before
clarity-history-wrapper:
  fault: a later wrapper of the history is dropped at the first navigation
  source: https://github.com/microsoft/clarity/pull/228
  scenario: generated
  difference: call:history.replaceState.wrapped-after
posthog-iframe-leak:
  fault: removed frames stay in memory
  source: https://github.com/PostHog/posthog-js/pull/3570
  scenario: retention
  difference: check:retained.frames
