/* gd-explorer.exe. It runs Python inside its own process, so that the taskbar shows, and pins, this program.
 *
 * RUNTIME is the way from its folder to Python's. INTERPRETER is the program that exports are made by.
 */
#define Py_NO_ENABLE_SHARED
#include <Python.h>
#include <windows.h>

#define LONGEST_PATH 32768
#define PYTHON(function) ((__typeof__(&function))(void *)GetProcAddress(python, #function))

static wchar_t folder[LONGEST_PATH], runtime[LONGEST_PATH], interpreter[LONGEST_PATH];

int wmain(int count, wchar_t **arguments)
{
    GetModuleFileNameW(NULL, folder, LONGEST_PATH - MAX_PATH);
    wcscpy(wcsrchr(folder, L'\\') + 1, RUNTIME);
    GetFullPathNameW(folder, LONGEST_PATH - MAX_PATH, runtime, NULL);
    wcscat(wcscpy(interpreter, runtime), L"\\" INTERPRETER);

    SetDllDirectoryW(runtime);
    HMODULE python = LoadLibraryW(LIBRARY);
    if (!python) {
        MessageBoxW(NULL,
                    L"The folder \"runtime\" is missing or damaged. If this is the zip, extract all of it first.\n\n"
                    L"“runtime”文件夹缺失或已损坏。如果使用的是压缩包，请先将其全部解压。",
                    L"gd-explorer", MB_ICONERROR);
        return 1;
    }

    PyConfig config;
    PYTHON(PyConfig_InitPythonConfig)(&config);
    config.isolated = 1; /* from any other Python's variables */
    config.parse_argv = 0;
    PYTHON(PyConfig_SetString)(&config, &config.executable, interpreter);
    PYTHON(PyConfig_SetString)(&config, &config.run_module, L"gd_explorer");
    PYTHON(PyConfig_SetArgv)(&config, count, arguments);
    PyStatus status = PYTHON(Py_InitializeFromConfig)(&config);
    if (PYTHON(PyStatus_Exception)(status))
        PYTHON(Py_ExitStatusException)(status);
    return PYTHON(Py_RunMain)();
}
