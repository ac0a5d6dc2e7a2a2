/* Lays a page out in headless Chromium. A copy of it gets a script that takes the measures. */
#include "tests/report/hostile.h"
#include "tests/support/messages.h"

#include <unistd.h>

static const char probe[] =
    "<script>const all = s => [...document.querySelectorAll(s)], box = e => "
    "e.getBoundingClientRect();\n"
    "all('details').forEach(e => e.open = true);\n"
    "const facts = {\n"
    "  fits: document.documentElement.scrollWidth <= innerWidth,\n"
    "  answerFirst: box(all('.answer math')[0]).bottom < 500,\n"
    "  fractions: all('mfrac').length > 0 &&\n"
    "    all('mfrac').every(e => box(e.children[0]).bottom <= box(e.children[1]).top),\n"
    "  plots: all('svg').length > 3 && all('svg').every(e => box(e).height > 100),\n"
    "  inert: all('script, img, svg svg').length == 1};\n"
    "parent.postMessage(`width ${innerWidth}, ${getComputedStyle(document.body).backgroundColor}, "
    "failed [${Object.keys(facts).filter(k => !facts[k])}]`, '*')</script>";

/* A frame gives an exact width, even below the least that a window can have. */
static void check_layout(const Workspace *workspace, int width, bool is_dark) {
  Arena *arena = workspace->arena;
  workspace_write(workspace, "frame.html",
                  arena_format(arena,
                               "<script>onmessage = e => document.title = e.data</script>"
                               "<iframe src=probed.html width=%d height=800></iframe>",
                               width));
  const char *seen = workspace_output(
      workspace, arena_format(arena,
                              "timeout 120 chromium --headless %s --user-data-dir=profile "
                              "--disable-background-networking --disable-component-update "
                              "--virtual-time-budget=5000 --blink-settings=preferredColorScheme=%d "
                              "--dump-dom \"file://$PWD/frame.html\"",
                              /* Chromium's sandbox does not support root. */
                              geteuid() ? "" : "--no-sandbox", !is_dark));
  assert_contains(seen, arena_format(arena, "width %d, rgb(%s), failed []", width,
                                     is_dark ? "20, 23, 28" : "255, 255, 255"));
}

static void test_layout(void) {
  g_autofree char *browser = g_find_program_in_path("chromium");
  if (!browser) {
    g_test_skip("there is no chromium");
    return;
  }
  g_autoptr(Workspace) workspace = workspace_new();
  write_hostile_spec(workspace);
  workspace_write(workspace, "probe", probe);
  workspace_succeeds(workspace,
                     "cat examples/insertion.mla spec.mla >both.mla && "
                     "mla run both.mla --html page.html && "
                     "grep -v Content-Security-Policy page.html | cat - probe >probed.html");
  check_layout(workspace, 1200, false);
  check_layout(workspace, 360, true);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, nullptr);
  g_test_add_func("/browser/layout", test_layout);
  return g_test_run();
}
