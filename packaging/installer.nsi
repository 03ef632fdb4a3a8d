; The per-user installer. The build gives VERSION, LIBRARY, BUNDLE, ICON and OUTPUT.
Target amd64-unicode
ManifestDPIAware true
ManifestSupportedOS Win10
RequestExecutionLevel user
SetCompressor /SOLID lzma
SetCompressorDictSize 64

Name gd-explorer
OutFile "${OUTPUT}"
BrandingText "gd-explorer ${VERSION}"
InstallDir "$LOCALAPPDATA\Programs\gd-explorer"  ; numba reads compiled code only where it could write
!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\gd-explorer"
!define FILE_KIND "gd-explorer.file"
InstallDirRegKey HKCU "${LISTING}" InstallLocation

!include MUI2.nsh
!include WinVer.nsh
!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_WELCOMEPAGE_TEXT "$(Welcome)"
!define MUI_FINISHPAGE_RUN
!define MUI_FINISHPAGE_RUN_FUNCTION Start
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE SimpChinese

LangString Welcome ${LANG_ENGLISH} "See gradient descent: for teaching, learning and making slides.$\n$\nIt is \
    installed for you alone, and needs no administrator and no Python.$\n$\nIt is free software. The licenses of its \
    parts are in its folder."
LangString Welcome ${LANG_SIMPCHINESE} "看见梯度下降：用于教学、学习和制作幻灯片。$\n$\n仅为当前用户安装，无需管理员权限，也无需 \
    Python。$\n$\n这是自由软件，各组件的许可证见安装文件夹。"
LangString TooOld ${LANG_ENGLISH} "gd-explorer needs Windows 10 (version 1809) or newer."
LangString TooOld ${LANG_SIMPCHINESE} "gd-explorer 需要 Windows 10（1809 版）或更新的系统。"
LangString Running ${LANG_ENGLISH} "gd-explorer is running. Close it, then try again."
LangString Running ${LANG_SIMPCHINESE} "gd-explorer 正在运行。请先关闭，然后重试。"
LangString Occupied ${LANG_ENGLISH} "$INSTDIR holds other files. Choose an empty folder."
LangString Occupied ${LANG_SIMPCHINESE} "$INSTDIR 中已有其他文件。请选择一个空文件夹。"
LangString Forget ${LANG_ENGLISH} "Also remove your settings, and any work that was never saved?"
LangString Forget ${LANG_SIMPCHINESE} "是否同时删除你的设置和从未保存的内容？"

; Windows lets nobody write to a library that is in use.
!macro RequireClosed
    ${Do}
        ${IfNot} ${FileExists} "$INSTDIR\runtime\${LIBRARY}"
            ${Break}
        ${EndIf}
        ClearErrors
        FileOpen $0 "$INSTDIR\runtime\${LIBRARY}" a
        ${IfNot} ${Errors}
            FileClose $0
            ${Break}
        ${EndIf}
        MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(Running)" /SD IDCANCEL IDRETRY +2
        Abort
    ${Loop}
!macroend

; Only what was installed: a scene that was saved beside the program stays.
!macro RemoveFiles
    RMDir /r "$INSTDIR\runtime"
    RMDir /r "$INSTDIR\licenses"
    Delete "$INSTDIR\bin\gd-explorer.exe"
    RMDir "$INSTDIR\bin"
    Delete "$INSTDIR\gd-explorer.exe"
!macroend

Function .onInit
    ${IfNot} ${AtLeastBuild} 17763
        MessageBox MB_ICONSTOP "$(TooOld)" /SD IDOK
        Abort
    ${EndIf}
FunctionEnd

Function Start
    SetOutPath "$DOCUMENTS"
    Exec '"$INSTDIR\gd-explorer.exe"'
FunctionEnd

Section
    ${If} ${FileExists} "$INSTDIR\uninstall-gd-explorer.exe"
        !insertmacro RequireClosed
        !insertmacro RemoveFiles
    ${ElseIf} ${FileExists} "$INSTDIR\runtime"
    ${OrIf} ${FileExists} "$INSTDIR\licenses"
        MessageBox MB_ICONSTOP "$(Occupied)" /SD IDOK  ; which uninstalling would take with it
        Abort
    ${EndIf}
    SetOutPath "$INSTDIR"
    WriteUninstaller "$INSTDIR\uninstall-gd-explorer.exe"
    File /r "${BUNDLE}/*"

    SetOutPath "$DOCUMENTS"  ; where the shortcut starts, and so where files are first offered to be saved
    CreateShortcut "$SMPROGRAMS\gd-explorer.lnk" "$INSTDIR\gd-explorer.exe"
    ; Offered under "Open with", and not made the default: most .toml files are other programs'.
    WriteRegStr HKCU "Software\Classes\${FILE_KIND}\shell\open\command" "" '"$INSTDIR\gd-explorer.exe" "%1"'
    WriteRegStr HKCU "Software\Classes\.toml\OpenWithProgids" "${FILE_KIND}" ""
    WriteRegStr HKCU "${LISTING}" DisplayName gd-explorer
    WriteRegStr HKCU "${LISTING}" Publisher gd-explorer
    WriteRegStr HKCU "${LISTING}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${LISTING}" DisplayIcon "$INSTDIR\gd-explorer.exe"
    WriteRegStr HKCU "${LISTING}" InstallLocation "$INSTDIR"
    WriteRegStr HKCU "${LISTING}" UninstallString '"$INSTDIR\uninstall-gd-explorer.exe"'
    WriteRegStr HKCU "${LISTING}" QuietUninstallString '"$INSTDIR\uninstall-gd-explorer.exe" /S'
    WriteRegDWORD HKCU "${LISTING}" NoModify 1
    WriteRegDWORD HKCU "${LISTING}" NoRepair 1
    SectionGetSize 0 $0
    WriteRegDWORD HKCU "${LISTING}" EstimatedSize $0
SectionEnd

Section Uninstall
    !insertmacro RequireClosed
    !insertmacro RemoveFiles
    Delete "$INSTDIR\uninstall-gd-explorer.exe"
    RMDir "$INSTDIR"
    Delete "$SMPROGRAMS\gd-explorer.lnk"
    DeleteRegKey HKCU "Software\Classes\${FILE_KIND}"
    DeleteRegValue HKCU "Software\Classes\.toml\OpenWithProgids" "${FILE_KIND}"
    DeleteRegKey /ifempty HKCU "Software\Classes\.toml\OpenWithProgids"
    DeleteRegKey /ifempty HKCU "Software\Classes\.toml"
    DeleteRegKey HKCU "${LISTING}"
    ${If} ${FileExists} "$LOCALAPPDATA\gd-explorer"
        MessageBox MB_YESNO|MB_ICONQUESTION|MB_DEFBUTTON2 "$(Forget)" /SD IDNO IDNO +2
        RMDir /r "$LOCALAPPDATA\gd-explorer"
    ${EndIf}
SectionEnd
