; windows.py defines VERSION, BUNDLE (the folder to install) and OUTPUT.
Unicode true
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma

!include LogicLib.nsh
!include MUI2.nsh

!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Deskgate"
; pythonw has no console window. The commands in Scripts have one.
!define APP "$INSTDIR\pythonw.exe"
!define APP_ARGUMENTS "-P -m deskgate_ui"
!define STEP '"$INSTDIR\python.exe" "$INSTDIR\setup_steps.py"'

Name "Deskgate"
OutFile "${OUTPUT}"
; There is no choice of folder, since upgrading and uninstalling delete this one whole.
!define FOLDER "$LOCALAPPDATA\Programs\Deskgate"

!define MUI_ICON "${BUNDLE}\deskgate.ico"
!define MUI_UNICON "${BUNDLE}\deskgate.ico"
!define MUI_FINISHPAGE_RUN "${APP}"
!define MUI_FINISHPAGE_RUN_PARAMETERS "${APP_ARGUMENTS}"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE "English"
!insertmacro MUI_LANGUAGE "SimpChinese"

!macro RunStep NAME
  nsExec::ExecToLog '${STEP} ${NAME}'
  Pop $0
!macroend

Section
  StrCpy $INSTDIR "${FOLDER}"
  ${If} ${FileExists} "$INSTDIR\setup_steps.py"
    !insertmacro RunStep stop
    RMDir /r "$INSTDIR"
  ${EndIf}
  SetOutPath "$INSTDIR"
  File /r "${BUNDLE}\*"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  !insertmacro RunStep add-to-path
  SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=2000

  SetOutPath "$PROFILE" ; where the app starts
  CreateShortcut "$SMPROGRAMS\Deskgate.lnk" "${APP}" "${APP_ARGUMENTS}" "$INSTDIR\deskgate.ico"

  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName "Deskgate"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayIcon "$INSTDIR\deskgate.ico"
  WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoModify 1
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoRepair 1
SectionEnd

; The person's settings, history and tokens stay.
Section Uninstall
  StrCpy $INSTDIR "${FOLDER}"
  !insertmacro RunStep stop
  nsExec::ExecToLog '"$INSTDIR\Scripts\deskgate.exe" autostart off'
  Pop $0
  !insertmacro RunStep remove-from-path
  SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=2000
  Delete "$SMPROGRAMS\Deskgate.lnk"
  DeleteRegKey HKCU "${UNINSTALL_KEY}"
  RMDir /r "$INSTDIR"
SectionEnd
